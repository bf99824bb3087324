// Runs a host's preprocessor, or the built-ins, for the pipeline.
import type * as wit from "../../generated/files/interfaces/satchel-files-types.js";
import { isBuiltin } from "../builtins.js";
import { folderOf } from "../folder.js";
import { type Properties, property } from "../options.js";
import { defined } from "../outcome.js";
import type { Preprocessor as HostPreprocessor, PreprocessorContext } from "../preprocessor.js";
import { type RangeSource, UploadSource } from "../source.js";
import type { FilesCall } from "./host.js";
import { count, toOutcome } from "./preprocessor-result.js";
import { type Folder, Resource, type Source } from "./resources.js";
import { INTERNALS, type Internals, runBuiltins } from "./run-builtins.js";
import { Stop } from "./stop.js";

const LIMIT_PREFIX = "limits.";

export class Preprocessor extends Resource<HostPreprocessor> {
  describe() {
    const { name, mimeTypes, roles = [] } = this.value;
    return { name, mimeTypes, roles };
  }

  process(source: Source, mimeType: string, context: Properties, folder: Folder): wit.Outcome {
    const call = this.call as FilesCall;
    return call.answer(async () => {
      const stop = new Stop().follow(call.stop).until(numberOf(property(context, "deadline")));
      const scope = folder.value.subfolder("");
      const internals = { call, stop, scope, properties: context };
      try {
        stop.check();
        // Making a context and checking the result would be a tenth of a small file's time.
        return await (isBuiltin(this.value)
          ? stop.race(runBuiltins(internals, source.value, mimeType, context))
          : call.whileWaiting(runHostPreprocessor(this.value, internals, source.value, mimeType)));
      } finally {
        scope.revoke();
        stop.unlink();
      }
    }, "crashed");
  }
}

async function runHostPreprocessor(
  preprocessor: HostPreprocessor,
  internals: Internals,
  source: RangeSource,
  mimeType: string,
): Promise<wit.Outcome> {
  const controller = new AbortController();
  try {
    const context = contextOf(internals, controller.signal);
    const running = preprocessor.process(UploadSource.from(source), mimeType, context);
    return await toOutcome(await internals.stop.race(running), context);
  } catch (error) {
    controller.abort(error);
    throw error;
  }
}

const numberOf = (text: string | undefined) => (text === undefined ? undefined : Number(text));

function contextOf(internals: Internals, signal: AbortSignal): PreprocessorContext {
  const { call, scope } = internals;
  const properties = Object.fromEntries(internals.properties);
  const {
    filename = "",
    role = "upload",
    sessionId,
    uploadId,
    parent,
    pages,
    password,
  } = properties;
  const limits = Object.entries(properties)
    .filter(([name]) => name.startsWith(LIMIT_PREFIX))
    .map(([name, value]) => [name.slice(LIMIT_PREFIX.length), Number(value)]);
  const context: PreprocessorContext = {
    ...defined({ sessionId, uploadId, parent, pages, password, page: numberOf(properties.page) }),
    filename,
    role,
    attempt: numberOf(properties.attempt) ?? 1,
    images: properties.images !== "false",
    scans: properties.scans !== "false",
    limits: Object.fromEntries(limits),
    signal,
    files: folderOf(scope),
    progress(done, total = 0) {
      if (!signal.aborted)
        call.notify({ stage: "converting", done: count(done), total: count(total) });
    },
  };
  return Object.assign(context, { [INTERNALS]: internals });
}
