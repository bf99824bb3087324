import type { Engine } from "../engine.js";
import { toProperties } from "../options.js";
import { Reader } from "../runtime/resources.js";
import { Body, outputStream } from "../runtime/streams.js";
import { JsonSink, jsonSource, lendSink, lendSource } from "./json.js";
import { type FileReport, type ModelOptions, toFileReport } from "./model.js";

/** How the references in an AG-UI run are inlined. */
export interface InlineRunOptions extends Omit<ModelOptions, "format" | "onReport"> {
  /** What stands before an upload's id in a reference's URL: `/api/attachments/` unless set. */
  urlPrefix?: string;
}

/** An AG-UI run whose endpoint gets the contents, while the thread keeps the references. */
export interface InlinedRun<Input> {
  /** The `RunAgentInput` to send. */
  input: Input;
  files: FileReport[];
  /** Puts the references back into a `MESSAGES_SNAPSHOT`. Other events stay as they are. */
  restoreEvent<Event extends object>(event: Event): Promise<Event>;
  /** The same for a whole `text/event-stream`. It holds an instance until the stream ends. */
  restoreStream(events: ReadableStream<Uint8Array>): ReadableStream<Uint8Array>;
}

/** @internal */
export async function inlineRun<Input extends object>(
  engine: Engine,
  sessionId: string,
  run: Input,
  options: InlineRunOptions,
): Promise<InlinedRun<Input>> {
  const [input, output] = [jsonSource(run), new JsonSink()];
  const { originals, files } = await engine.call("model", options, ({ agUi }, call) =>
    agUi.inlineRun(
      sessionId,
      lendSource(call, input),
      toProperties(options),
      lendSink(call, output),
    ),
  );
  return {
    input: output.parse(),
    files: files.map(toFileReport),
    restoreEvent: restorer(engine, originals),
    restoreStream: streamRestorer(engine, originals),
  };
}

function restorer(engine: Engine, originals: string) {
  return async <Event extends object>(event: Event): Promise<Event> => {
    const [input, output] = [jsonSource(event), new JsonSink()];
    await engine.call("quick", {}, ({ agUi }, call) =>
      agUi.restoreEvent(originals, lendSource(call, input), lendSink(call, output)),
    );
    return output.parse();
  };
}

function streamRestorer(engine: Engine, originals: string) {
  return (events: ReadableStream<Uint8Array>) =>
    outputStream(undefined, (output, signal) => {
      const body = new Body(events, { live: true });
      return engine.call("events", { signal }, ({ agUi }, call) =>
        agUi.restoreStream(originals, new Reader(call, body), lendSink(call, output)),
      );
    });
}
