import { type Awaitable, after, isPromise, quietly } from "../awaitable.js";
import { chunksOf, TRANSFER_BYTES } from "../bytes.js";
import { SatchelError } from "../errors.js";
import type { Sink } from "./types.js";

/** Holds a store's sink to its contract: nothing after the end, and no `abort` after `finish`. */
export class GuardedSink<Receipt> implements Sink<Receipt> {
  readonly #sink: Sink<Receipt>;
  readonly #checkLive: () => void;
  #ended = false;
  #pending: Awaitable<unknown>;

  constructor(sink: Sink<Receipt>, checkLive = () => {}) {
    this.#sink = sink;
    this.#checkLive = checkLive;
  }

  write(bytes: Uint8Array): Awaitable<void> {
    return this.#step(() => this.#sink.write(bytes));
  }

  finish(): Awaitable<Receipt> {
    const end = (receipt: Receipt) => {
      this.#ended = true;
      return receipt;
    };
    return this.#step(() => after(this.#sink.finish(), end));
  }

  async abort(): Promise<void> {
    if (isPromise(this.#pending)) await quietly(() => this.#pending);
    if (this.#ended) return;
    this.#ended = true;
    await quietly(() => this.#sink.abort());
  }

  #step<T>(step: () => Awaitable<T>): Awaitable<T> {
    if (this.#ended) throw new SatchelError("conflict", "The file is no longer being written.");
    this.#checkLive();
    const result = step();
    this.#pending = result;
    return result;
  }
}

/** Writes a stream in pieces of the size that sinks take, and returns its length. */
export async function copyTo(sink: Sink, stream: ReadableStream<Uint8Array>): Promise<number> {
  let size = 0;
  for await (const chunk of chunksOf(stream)) {
    for (let at = 0; at < chunk.length; at += TRANSFER_BYTES) {
      // A store may keep what it gets, and the chunk is the caller's.
      await sink.write(new Uint8Array(chunk.subarray(at, at + TRANSFER_BYTES)));
    }
    size += chunk.length;
  }
  return size;
}
