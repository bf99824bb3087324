import type { Caller } from "../engine.js";
import { toProperties } from "../options.js";
import { Reader } from "../runtime/resources.js";
import { Body, outputStream } from "../runtime/streams.js";
import { collect, JsonSink, jsonSource, lendSink, lendSource } from "./json.js";
import { type FileReport, type ModelOptions, toFileReport } from "./model.js";

/** The options of `Session.inlineRun`. */
export interface InlineRunOptions extends Omit<ModelOptions, "format" | "onReport"> {
  /** What stands before an upload's id in a reference's URL: `/api/attachments/` unless set. */
  urlPrefix?: string;
}

/**
 * An AG-UI run in which the files' contents have replaced their references. Send `input` to the
 * endpoint, and pass its events through one of the two methods, so that the thread keeps the
 * references.
 */
export interface InlinedRun<Input> {
  /** The `RunAgentInput` to send. */
  input: Input;
  /** What became of each reference. */
  files: FileReport[];
  /** Copies an event, with the references put back wherever it repeats the contents. */
  restoreEvent<Event extends object>(event: Event): Promise<Event>;
  /**
   * Does the same for a whole `text/event-stream`. It holds memory as a call does until the stream
   * ends.
   */
  restoreStream(events: ReadableStream<Uint8Array>): ReadableStream<Uint8Array>;
}

/** @internal */
export async function inlineRun<Input extends object>(
  caller: Caller,
  sessionId: string,
  run: Input,
  options: InlineRunOptions,
): Promise<InlinedRun<Input>> {
  const input = jsonSource(run);
  const properties = toProperties(options);
  const inline = (output: JsonSink) =>
    caller.call("model", options, ({ agUi }, call) =>
      agUi.inlineRun(sessionId, lendSource(call, input), properties, lendSink(call, output)),
    );
  const { json, answer } = await collect<Input, Awaited<ReturnType<typeof inline>>>(inline);
  const { originals, files } = answer;
  return {
    input: json,
    files: files.map(toFileReport),
    restoreEvent: restorer(caller, originals),
    restoreStream: streamRestorer(caller, originals),
  };
}

function restorer(caller: Caller, originals: string) {
  return async <Event extends object>(event: Event): Promise<Event> => {
    const input = jsonSource(event);
    const output = new JsonSink();
    await caller.call("quick", {}, ({ agUi }, call) =>
      agUi.restoreEvent(originals, lendSource(call, input), lendSink(call, output)),
    );
    return output.parse();
  };
}

function streamRestorer(caller: Caller, originals: string) {
  return (events: ReadableStream<Uint8Array>) =>
    outputStream(undefined, (output, signal) => {
      const body = new Body(events, { live: true });
      return caller.call("events", { signal }, ({ agUi }, call) =>
        agUi.restoreStream(originals, new Reader(call, body), lendSink(call, output)),
      );
    });
}
