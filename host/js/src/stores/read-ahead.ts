// Reads an object in S3 or R2 with few requests, since each takes time and costs money.
import type { RangeSource } from "../source.js";

/** A short read fetches this much, for those that follow. */
export const MIN_FETCH_BYTES = 256 << 10;

/** Fetches a range of the one version that was opened. */
type Fetch = (
  offset: number,
  length: number,
) => Promise<{ body: ReadableStream<Uint8Array> | null; arrayBuffer(): Promise<ArrayBuffer> }>;

/** `first` are the object's first bytes, if opening it has brought them. */
export function readingAhead(size: number, get: Fetch, first = new Uint8Array()): RangeSource {
  let last = { start: 0, bytes: first };
  async function range(offset: number, length: number): Promise<Uint8Array> {
    let block = last;
    if (offset < block.start || offset + length > block.start + block.bytes.length) {
      const object = await get(offset, Math.min(Math.max(length, MIN_FETCH_BYTES), size - offset));
      block = { start: offset, bytes: new Uint8Array(await object.arrayBuffer()) };
      if (length >= MIN_FETCH_BYTES) return block.bytes;
      last = block;
    }
    return block.bytes.slice(offset - block.start, offset - block.start + length);
  }

  function stream(offset: number, length: number): ReadableStream<Uint8Array> {
    let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
    const pull = async (controller: ReadableStreamDefaultController<Uint8Array>) => {
      reader ??= (await get(offset, length)).body?.getReader();
      const next = await reader?.read();
      if (!next || next.done) controller.close();
      else controller.enqueue(next.value);
    };
    return new ReadableStream({ pull, cancel: () => reader?.cancel() }, { highWaterMark: 0 });
  }

  return { size, range, stream: size > first.length ? stream : undefined };
}
