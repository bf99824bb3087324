import { concat } from "../bytes.js";

/** Cuts what is written into blocks of one size. */
export class BlockCutter {
  readonly #blockBytes: number;
  #pieces: Uint8Array[] = [];
  #heldBytes = 0;

  constructor(blockBytes: number) {
    this.#blockBytes = blockBytes;
  }

  /** Takes bytes, and yields the blocks that they fill. */
  *push(bytes: Uint8Array): Generator<Uint8Array> {
    for (let rest = bytes; rest.length > 0; ) {
      const piece = rest.subarray(0, this.#blockBytes - this.#heldBytes);
      rest = rest.subarray(piece.length);
      this.#pieces.push(piece);
      this.#heldBytes += piece.length;
      if (this.#heldBytes === this.#blockBytes) yield this.takeRest();
    }
  }

  /** The bytes that fill no block yet. */
  takeRest(): Uint8Array {
    const rest = concat(this.#pieces);
    this.#pieces = [];
    this.#heldBytes = 0;
    return rest;
  }
}
