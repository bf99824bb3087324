// JSON on its way into and out of the `files` component.
import { encode } from "../bytes.js";
import { SatchelError, toSatchelError } from "../errors.js";
import type { Call } from "../runtime/call.js";
import { Sink, Source } from "../runtime/resources.js";
import { type RangeSource, toRangeSource } from "../source.js";
import type { Sink as StoreSink } from "../stores/types.js";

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

export const lendSink = (call: Call, sink: StoreSink) => new Sink(call, sink).lent();

/** Collects what an export writes. */
export class JsonSink implements StoreSink {
  readonly #decoder = new TextDecoder();
  #text = "";

  write(bytes: Uint8Array): void {
    this.#text += this.#decoder.decode(bytes, { stream: true });
  }

  finish(): void {}

  abort(): void {}

  parse<T>(): T {
    return JSON.parse(this.#text);
  }
}

/**
 * Streams what an export writes. The call starts at the first read, goes at the reader's pace,
 * and fails at its next write once the stream is cancelled.
 */
export function outputStream(
  produce: (sink: StoreSink) => Promise<unknown>,
): ReadableStream<Uint8Array> {
  let cancelled = false;
  let resume: (() => void) | undefined;
  let started = false;
  const pull = (controller: ReadableStreamDefaultController<Uint8Array>) => {
    if (started) return resume?.();
    started = true;
    const write = (bytes: Uint8Array) =>
      new Promise<void>((resolve) => {
        if (cancelled) throw new SatchelError("cancelled", "The stream was cancelled.");
        resume = resolve;
        controller.enqueue(bytes);
      });
    produce({ write, finish() {}, abort() {} })
      .then(() => controller.close())
      .catch((error) => controller.error(error));
  };
  const cancel = () => {
    cancelled = true;
    resume?.();
  };
  return new ReadableStream({ pull, cancel }, { highWaterMark: 0 });
}
