import { utf8Decoder } from "../bytes.js";

const encoder = new TextEncoder();
const decoder = utf8Decoder();
/** A call passes a hundred names and types, and `encodeInto` took a tenth of a small file's time. */
const SHORT_STRING = 80;

/** A function of a core module. */
export type CoreFunction = (...values: (number | bigint)[]) => unknown;

/** A host's object behind a handle. */
export interface Held {
  /** Called when the guest drops a handle that it owns. */
  drop?(): unknown;
}

/** Where a string or a list lies in the guest's memory. */
export type Slice = [start: number, length: number];

/** The memory and the handles of one instance. */
export class Guest {
  /** Set once the core module is instantiated, which needs its imports first. */
  core!: Record<string, CoreFunction>;
  readonly #memory: WebAssembly.Memory;
  readonly #handles = new Map<number, { held: Held; isOwned: boolean }>();
  readonly #freeHandles: number[] = [];
  #bytes = new Uint8Array();
  #view = new DataView(this.#bytes.buffer);

  constructor(memory: WebAssembly.Memory) {
    this.#memory = memory;
  }

  /** Good until the next allocation. */
  get view(): DataView {
    this.#followGrowth();
    return this.#view;
  }

  allocate(size: number, align: number): number {
    return this.#reallocate(0, 0, align, size);
  }

  readBytes(start: number, length: number): Uint8Array {
    return this.#window(start, length).slice();
  }

  writeBytes(bytes: Uint8Array): Slice {
    const start = this.allocate(bytes.length, 1);
    this.#window(start, bytes.length).set(bytes);
    return [start, bytes.length];
  }

  readString(start: number, length: number): string {
    return decoder.decode(this.#window(start, length));
  }

  /** Encodes in place, on the guess that the text is ASCII, so that a long one is not copied. */
  writeString(text: string): Slice {
    if (typeof text !== "string") throw new TypeError(`${String(text)} is not a string.`);
    const guessed = this.allocate(text.length, 1);
    if (text.length <= SHORT_STRING && this.#writeAscii(text, guessed))
      return [guessed, text.length];
    const { read, written } = encoder.encodeInto(text, this.#window(guessed, text.length));
    if (read === text.length) return [guessed, written];
    const rest = encoder.encode(text.slice(read));
    const start = this.#reallocate(guessed, text.length, 1, written + rest.length);
    this.#window(start + written, rest.length).set(rest);
    return [start, written + rest.length];
  }

  addHandle(held: Held, isOwned: boolean): number {
    const handle = this.#freeHandles.pop() ?? this.#handles.size + 1;
    this.#handles.set(handle, { held, isOwned });
    return handle;
  }

  heldBy(handle: number): Held {
    const entry = this.#handles.get(handle);
    if (!entry) throw new RangeError(`There is no handle ${handle}.`);
    return entry.held;
  }

  takeHandle(handle: number): Held {
    const held = this.heldBy(handle);
    this.#handles.delete(handle);
    this.#freeHandles.push(handle);
    return held;
  }

  dropHandle(handle: number): void {
    const isOwned = this.#handles.get(handle)?.isOwned;
    const held = this.takeHandle(handle);
    if (isOwned) held.drop?.();
  }

  /** Tells whether all of it was ASCII. */
  #writeAscii(text: string, start: number): boolean {
    this.#followGrowth();
    const bytes = this.#bytes;
    let all = 0;
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      bytes[start + index] = unit;
      all |= unit;
    }
    return all < 0x80;
  }

  #reallocate(start: number, size: number, align: number, newSize: number): number {
    return ((this.core.cabi_realloc as CoreFunction)(start, size, align, newSize) as number) >>> 0;
  }

  /** Throws if the range leaves the memory, where `subarray` would cut it short. */
  #window(start: number, length: number): Uint8Array {
    this.#followGrowth();
    return new Uint8Array(this.#view.buffer, start, length);
  }

  /** Growth detaches the old buffer, which empties the arrays on it. */
  #followGrowth(): void {
    if (this.#bytes.length > 0) return;
    this.#bytes = new Uint8Array(this.#memory.buffer);
    this.#view = new DataView(this.#memory.buffer);
  }
}
