/** The most that is moved at a time. */
export const TRANSFER_BYTES = 1 << 20;

export const MIB = 1 << 20;

export function concat(chunks: readonly Uint8Array[]): Uint8Array {
  if (chunks.length === 1 && chunks[0]) return chunks[0];
  const whole = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

export function encode(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** Iterates a stream where streams are not iterable. Leaving early cancels it. */
export async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

export const utf8Decoder = () => new TextDecoder("utf-8", { ignoreBOM: true });

export async function textOf(stream: ReadableStream<Uint8Array>): Promise<string> {
  const decoder = utf8Decoder();
  let text = "";
  for await (const chunk of chunksOf(stream)) text += decoder.decode(chunk, { stream: true });
  return text + decoder.decode();
}

/** Bytes that are held as the pieces in which they came, and read by range. */
export class Pieces {
  readonly synchronous = true;
  size = 0;
  readonly #pieces: { start: number; bytes: Uint8Array }[] = [];

  push(bytes: Uint8Array): void {
    this.#pieces.push({ start: this.size, bytes });
    this.size += bytes.length;
  }

  /** Returns a copy, so that no reader can change what is held. */
  range(offset: number, length: number): Uint8Array {
    const range = new Uint8Array(Math.max(0, Math.min(length, this.size - offset)));
    const first = partitionPoint(
      this.#pieces,
      ({ start, bytes }) => start + bytes.length <= offset,
    );
    for (let index = first, filled = 0; filled < range.length; index++) {
      const { start, bytes } = this.#pieces[index] as { start: number; bytes: Uint8Array };
      const part = bytes.subarray(offset + filled - start, offset + range.length - start);
      range.set(part, filled);
      filled += part.length;
    }
    return range;
  }
}

/** The index of the first item of a sorted list that is not `before`. */
export function partitionPoint<T>(items: readonly T[], before: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (before(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}
