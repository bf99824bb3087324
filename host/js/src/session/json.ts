// JSON on its way into and out of the `files` component.
import { encode } from "../bytes.js";
import type { Call } from "../runtime/call.js";
import { Sink, Source } from "../runtime/resources.js";
import type { Output } from "../runtime/streams.js";
import { type RangeSource, toRangeSource } from "../source.js";
import { stringify } from "./stringify.js";

/** A string is taken as JSON text. */
export const jsonText = (value: unknown) => (typeof value === "string" ? value : stringify(value));

export const jsonSource = (value: unknown): RangeSource => toRangeSource(encode(jsonText(value)));

/** Hands a source to the guest until the call ends. */
export const lendSource = (call: Call, source: RangeSource) => new Source(call, source);

/** A write that waits for a reader ends with the call. */
export function lendSink(call: Call, sink: Output): Sink {
  const write = (bytes: Uint8Array) => call.stop.race(sink.write(bytes));
  return new Sink(call, { write, finish() {}, abort() {} });
}

/** Collects what an export writes. */
export class JsonSink implements Output {
  readonly #decoder = new TextDecoder();
  #text = "";

  write(bytes: Uint8Array): void {
    this.#text += this.#decoder.decode(bytes, { stream: true });
  }

  parse<T>(): T {
    return JSON.parse(this.#text);
  }
}

/**
 * Has `write` fill a sink, and parses that. If a file changes under the call, the component cannot
 * take back what it has written. But nobody has seen that yet, so the call is made once more.
 */
export async function collect<Json, Answer = void>(write: (output: JsonSink) => Promise<Answer>) {
  const once = async () => {
    const output = new JsonSink();
    const answer = await write(output);
    return { json: output.parse<Json>(), answer };
  };
  return once().catch((error) => (error?.code === "overtaken" ? once() : Promise.reject(error)));
}
