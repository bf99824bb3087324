// What `convert` and `render` share: they take one file, and have no session.

import { hasJspi } from "./abi/suspension.js";
import { MIB } from "./bytes.js";
import { throwAsStorage } from "./errors.js";
import type { CallOptions } from "./options.js";
import type { Preprocessor } from "./preprocessor.js";
import type { Host } from "./runtime/host.js";
import { runtimeOptions } from "./runtime/platform.js";
import { Runs } from "./runtime/runs.js";
import { Stop } from "./runtime/stop.js";
import { type FileInput, type RangeSource, toRangeSource, UploadSource } from "./source.js";
import { memoryStores } from "./stores/memory.js";

/** Without JSPI, a Blob up to this size is read at once, so that it converts at full speed. */
const PRELOAD_BYTES = 16 * MIB;
/** The session in whose folder such a call writes. */
export const SCRATCH = "scratch";

export const openFile: typeof open = (file, options) => open(file, options).catch(throwAsStorage);

async function open(
  file: FileInput | ReadableStream<Uint8Array>,
  { signal }: CallOptions,
): Promise<RangeSource> {
  if (file instanceof ReadableStream) {
    const stop = new Stop().followSignal(signal);
    const reading = UploadSource.fromStream(file, { maxBytes: runtimeOptions().maxResultBytes });
    return toRangeSource(await Promise.resolve(stop.race(reading)).finally(() => stop.unlink()));
  }
  const source = toRangeSource(file);
  if (hasJspi || signal || !(file instanceof Blob) || file.size > PRELOAD_BYTES) return source;
  return { ...source, ...toRangeSource(await file.arrayBuffer()) };
}

export function scratchHost(
  preprocessors: Preprocessor[],
  mayBlock: boolean,
  fonts: FileInput[] = [],
): Host {
  return {
    stores: memoryStores(),
    preprocessors,
    fonts: fonts.map(toRangeSource),
    mayBlock,
    settings: [],
    runs: new Runs(),
    closing: new Stop(),
    wake() {},
  };
}
