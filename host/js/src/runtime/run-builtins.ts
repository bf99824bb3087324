// Runs the converter's preprocessor inside a call of the pipeline.
import type * as wit from "../../generated/files/interfaces/satchel-files-types.js";
import { type Progress, type Properties, property } from "../options.js";
import type { Scope } from "../scope.js";
import type { RangeSource } from "../source.js";
import { Call } from "./call.js";
import { type Converter, runConverter } from "./converter.js";
import type { FilesCall } from "./host.js";
import { Folder, Source } from "./resources.js";
import type { Stop } from "./stop.js";

/** What the built-ins need beyond the context. As a symbol key, it survives a spread. */
export const INTERNALS = Symbol("internals");

export interface Internals {
  call: FilesCall;
  stop: Stop;
  scope: Scope;
  properties: Properties;
}

const addresses = new WeakMap<Converter, number>();

function addressOfBuiltins(converter: Converter): number {
  const address = addresses.get(converter) ?? (converter.preprocessor.preprocessors()[0] as number);
  addresses.set(converter, address);
  return address;
}

export async function runBuiltins(
  { call: outer, stop, scope, properties: given }: Internals,
  source: RangeSource,
  mimeType: string,
  properties: Properties,
): Promise<wit.Outcome> {
  let total = 0;
  const notify = (progress: Progress) => {
    total = progress.total;
    outer.notify(progress);
  };
  const call = new Call(stop, notify, outer);
  const parse = (converter: Converter) =>
    converter.preprocessor.process(
      addressOfBuiltins(converter),
      new Source(call, source),
      mimeType,
      properties,
      new Folder(call, scope),
    );
  const outcome = await outer.whileParsing(() => runConverter(call, parse, outer.host.mayBlock));
  // The converter reports only now and then, and for a small file never.
  if ((property(given, "role") ?? "upload") === "upload")
    notify({ stage: "converting", done: total || 1, total: total || 1 });
  return outcome;
}
