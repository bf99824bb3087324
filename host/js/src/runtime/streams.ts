// Streams into and out of a call.
import type { Awaitable } from "../awaitable.js";
import { concat } from "../bytes.js";
import { SatchelError, toSatchelError } from "../errors.js";
import type { Sink } from "../stores/types.js";
import { runtimeOptions } from "./platform.js";

/** Takes what an export writes to a sink that it was lent. */
export type Output = Pick<Sink, "write">;

/** A sender has `bodyTimeoutMs` to send this many bytes, which sets the slowest rate allowed. */
const STRETCH_BYTES = 32 << 10;
/** How long the rest of an unwanted body is read. */
const DISCARD_MS = 1000;
/** How much of it is read: two parts of the usual size. */
const DISCARD_BYTES = 16 << 20;

/** A call holds memory, so the other end of its stream must not keep it waiting for good. */
function withBodyTimeout<T>(step: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const fail = () =>
      reject(
        new SatchelError("timeout", "The stream stood still (bodyTimeoutMs).", { status: 408 }),
      );
    const timer = setTimeout(fail, runtimeOptions().bodyTimeoutMs);
    step.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** A stream that is opened at the first read, so that a refused body stays untouched. */
export class Body {
  readonly #stream: ReadableStream<Uint8Array> | null;
  /** Events are passed on as they come, and may pause for long. A file's chunks are gathered. */
  readonly #live: boolean;
  #reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  #rest: Uint8Array = new Uint8Array();

  constructor(stream: ReadableStream<Uint8Array> | null, { live = false } = {}) {
    this.#stream = stream;
    this.#live = live;
  }

  next(max: number): Awaitable<Uint8Array> {
    const enough = this.#live ? 1 : Math.min(max, STRETCH_BYTES);
    const take = () => {
      const bytes = this.#rest.subarray(0, max);
      this.#rest = this.#rest.subarray(max);
      return bytes;
    };
    if (this.#rest.length >= enough) return take();
    const gathering = this.#gather(enough);
    return (this.#live ? gathering : withBodyTimeout(gathering)).then(take);
  }

  close(): void {
    this.#reader?.cancel().catch(() => {});
  }

  /** Reads and drops what is left, for a moment at most, and closes. */
  async discard(): Promise<void> {
    const timer = setTimeout(() => this.close(), DISCARD_MS);
    try {
      for (let size = 0; size < DISCARD_BYTES; ) {
        const chunk = await this.#read();
        if (!chunk) break;
        size += chunk.length;
      }
    } catch {
      // The sender is gone, or someone else has read the stream.
    } finally {
      clearTimeout(timer);
      this.close();
    }
  }

  async #gather(enough: number): Promise<void> {
    const chunks = this.#rest.length > 0 ? [this.#rest] : [];
    for (let size = this.#rest.length; size < enough; ) {
      const chunk = await this.#read();
      if (!chunk) break;
      chunks.push(chunk);
      size += chunk.length;
    }
    this.#rest = concat(chunks);
  }

  async #read(): Promise<Uint8Array | undefined> {
    this.#reader ??= this.#stream?.getReader();
    try {
      const chunk = (await this.#reader?.read())?.value;
      if (chunk === undefined || ArrayBuffer.isView(chunk)) return chunk;
      throw new SatchelError("invalid-argument", "A stream must yield bytes.");
    } catch (error) {
      throw toSatchelError(error, "invalid-argument");
    }
  }
}

/**
 * Streams what an export writes. The call starts at the first read and goes at the reader's pace.
 * Its signal aborts with the caller's, or when the stream is cancelled.
 */
export function outputStream(
  callerSignal: AbortSignal | undefined,
  produce: (output: Output, signal: AbortSignal) => Promise<unknown>,
): ReadableStream<Uint8Array> {
  const cancellation = new AbortController();
  const signal = AbortSignal.any([cancellation.signal, ...(callerSignal ? [callerSignal] : [])]);
  let resume: (() => void) | undefined;
  const pull = (controller: ReadableStreamDefaultController<Uint8Array>) => {
    if (resume) return resume();
    resume = () => {};
    const write = (bytes: Uint8Array) =>
      withBodyTimeout(
        new Promise<void>((resolve) => {
          resume = resolve;
          controller.enqueue(bytes);
        }),
      );
    produce({ write }, signal)
      .then(() => controller.close())
      .catch((error) => controller.error(error))
      .finally(() => resume?.());
  };
  return new ReadableStream(
    { pull, cancel: (reason) => cancellation.abort(reason) },
    { highWaterMark: 0 },
  );
}
