// JSON on its way into and out of the `files` component.
import { encode } from "../bytes.js";
import { toSatchelError } from "../errors.js";
import type { Call } from "../runtime/call.js";
import { Sink, Source } from "../runtime/resources.js";
import type { Output } from "../runtime/streams.js";
import { type RangeSource, toRangeSource } from "../source.js";

/** Few enough to pass as arguments, and whole groups of base64. */
const BASE64_STEP = 3 << 12;

/** Bytes become base64, as every provider's JSON has them. */
export function stringify(value: unknown): string {
  function replace(this: Record<string, unknown>, key: string, converted: unknown) {
    const original = this[key];
    if (original instanceof ArrayBuffer) return base64(new Uint8Array(original));
    return original instanceof Uint8Array ? base64(original) : converted;
  }
  try {
    return JSON.stringify(value, replace) ?? "null";
  } catch (error) {
    throw toSatchelError(error, "invalid-argument");
  }
}

function base64(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += BASE64_STEP) {
    text += btoa(String.fromCharCode(...bytes.subarray(at, at + BASE64_STEP)));
  }
  return text;
}

/** A string is taken as JSON text. */
export const jsonText = (value: unknown) => (typeof value === "string" ? value : stringify(value));

export const jsonSource = (value: unknown): RangeSource => toRangeSource(encode(jsonText(value)));

export const lendSource = (call: Call, source: RangeSource) => new Source(call, source).lent();

/** A write that waits for a reader ends with the call. */
export function lendSink(call: Call, sink: Output): Sink {
  const write = (bytes: Uint8Array) => call.stop.race(sink.write(bytes));
  return new Sink(call, { write, finish() {}, abort() {} }).lent();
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
