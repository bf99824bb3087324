/** Small, since most calls that wait hold little more than a few chunks of a body. */
const PIECE_BYTES = 16 << 10;
/** Pieces are used again, so that snapshots leave little for the collector to find. */
const MAX_SPARE_PIECES = 512;

const spare: Uint8Array[] = [];

/** A part of a memory. */
export type Span = [start: number, end: number];

/** A copy of some parts of a memory. */
export class Snapshot {
  readonly #pieces: { at: number; length: number; bytes: Uint8Array }[] = [];

  constructor(memory: Uint8Array, spans: Span[]) {
    for (const [start, end] of spans) {
      for (let at = start; at < end; at += PIECE_BYTES) {
        const length = Math.min(PIECE_BYTES, end - at);
        const bytes = spare.pop() ?? new Uint8Array(PIECE_BYTES);
        bytes.set(memory.subarray(at, at + length));
        this.#pieces.push({ at, length, bytes });
      }
    }
  }

  get size(): number {
    return this.#pieces.length * PIECE_BYTES;
  }

  /** Puts it back, once. */
  restore(memory: Uint8Array): void {
    for (const { at, length, bytes } of this.#pieces.splice(0)) {
      memory.set(bytes.subarray(0, length), at);
      if (spare.length < MAX_SPARE_PIECES) spare.push(bytes);
    }
  }
}
