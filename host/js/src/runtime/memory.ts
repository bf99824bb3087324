import { countMemory } from "./stats.js";

const PAGE_BYTES = 1 << 16;
const MAX_PAGES = 1 << 16;

/**
 * A linear memory. It is kept for good and serves one instance after another, since it can never
 * shrink, and a dropped one stays until a collection that nobody can force. So the sum of all
 * memories is bounded by the sum of their caps.
 */
export class Memory {
  readonly wasm: WebAssembly.Memory;
  #countedBytes = 0;

  constructor(initialPages: number, maxBytes: number) {
    const maximum = Math.max(initialPages, Math.min(Math.floor(maxBytes / PAGE_BYTES), MAX_PAGES));
    this.wasm = new WebAssembly.Memory({ initial: initialPages, maximum });
  }

  get size(): number {
    return this.wasm.buffer.byteLength;
  }

  /** Good until it next grows. */
  get bytes(): Uint8Array {
    return new Uint8Array(this.wasm.buffer);
  }

  /** Makes it as good as new for a module that starts with so many pages. */
  wipe(initialPages: number): void {
    this.bytes.fill(0);
    this.wasm.grow(Math.max(0, initialPages - this.size / PAGE_BYTES));
  }

  /** Adds its growth to the runtime's figures. */
  count(): void {
    countMemory(this.size - this.#countedBytes);
    this.#countedBytes = this.size;
  }
}
