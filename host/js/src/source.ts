import { type Awaitable, after } from "./awaitable.js";
import { chunksOf, MIB, Pieces, TRANSFER_BYTES, textOf, utf8Decoder } from "./bytes.js";
import { SatchelError } from "./errors.js";

/** A file whose bytes are read on demand. Implement it to give Satchel a file from any storage. */
export interface RangeSource {
  /** The size in bytes. It must never change. */
  readonly size: number;
  /** Returns exactly these bytes. Satchel asks for none beyond `size`. */
  range(offset: number, length: number): Awaitable<Uint8Array>;
  /** A cheaper way to read a long range, such as one request in place of many. */
  stream?(offset: number, length: number): ReadableStream<Uint8Array>;
  /** Promises that `range` never returns a promise, which lets `convert` run faster. */
  readonly synchronous?: boolean;
  /** The file's path on disk, if it has one. */
  readonly localPath?: string;
  readonly name?: string;
  /** The declared media type. */
  readonly type?: string;
}

/** Anything that Satchel accepts as a file. A `File` also brings its name and type. */
export type FileInput = Blob | Uint8Array | ArrayBuffer | RangeSource;

const MAX_BUFFERED_BYTES = 32 * MIB;

let innerOf: (source: UploadSource) => RangeSource;

/** A file that you can read whole, as a stream or in ranges, wherever its bytes are kept. */
export class UploadSource implements RangeSource {
  readonly size: number;
  readonly name: string | undefined;
  /** The declared media type. */
  readonly type: string | undefined;
  /** The file's path on disk, if it has one. */
  readonly localPath: string | undefined;
  readonly #inner: RangeSource;

  static {
    innerOf = (source) => source.#inner;
  }

  private constructor(inner: RangeSource) {
    this.#inner = inner;
    this.size = inner.size;
    this.name = inner.name;
    this.type = inner.type || undefined;
    this.localPath = inner.localPath;
  }

  /** Wraps a file, without reading any of it. */
  static from(input: FileInput): UploadSource {
    return input instanceof UploadSource ? input : new UploadSource(toRangeSource(input));
  }

  /**
   * Reads a stream into memory. It fails as `too-large` past `maxBytes`, which is 32 MiB by
   * default. `uploads.add` does not need this: it takes a stream of any length.
   */
  static async fromStream(
    stream: ReadableStream<Uint8Array>,
    options: { name?: string; type?: string; maxBytes?: number } = {},
  ): Promise<UploadSource> {
    const { name, type, maxBytes = MAX_BUFFERED_BYTES } = options;
    const pieces = new Pieces();
    for await (const chunk of chunksOf(stream)) {
      pieces.push(chunk);
      if (pieces.size > maxBytes) {
        throw new SatchelError(
          "too-large",
          `The stream has more than ${maxBytes} bytes (maxBytes).`,
        );
      }
    }
    return new UploadSource(Object.assign(pieces, { name, type }));
  }

  /** Reads a range. It returns fewer than `length` bytes only at the end of the file. */
  async range(offset: number, length: number): Promise<Uint8Array> {
    return readRange(this.#inner, offset, length);
  }

  /** Streams the whole file, or a range of it. */
  stream(offset = 0, length = this.size): ReadableStream<Uint8Array> {
    const end = offset + clamp(this.#inner, offset, length);
    if (this.#inner.stream && end > offset) return this.#inner.stream(offset, end - offset);
    let position = offset;
    const pull = async (controller: ReadableStreamDefaultController<Uint8Array>) => {
      if (position === end) return controller.close();
      const bytes = await this.range(position, Math.min(end - position, TRANSFER_BYTES));
      position += bytes.length;
      controller.enqueue(bytes);
    };
    return new ReadableStream({ pull }, { highWaterMark: 0 });
  }

  /** Reads the whole file into memory. */
  bytes(): Promise<Uint8Array> {
    return this.range(0, this.size);
  }

  /** Reads the whole file as UTF-8. */
  async text(): Promise<string> {
    // Making a stream takes longer than decoding a small file.
    if (this.size > TRANSFER_BYTES) return textOf(this.stream());
    return utf8Decoder().decode(await this.bytes());
  }

  /**
   * Returns `localPath`, for a preprocessor that starts a program. It fails as `unsupported` if the
   * file is not on disk.
   */
  requireLocalPath(): string {
    if (this.localPath !== undefined) return this.localPath;
    throw new SatchelError(
      "unsupported",
      "A preprocessor needs this file on disk, but the host keeps it elsewhere. " +
        "Read it with stream(), range() or bytes(), or use the stores of satchel-wasm/node.",
    );
  }
}

/** Unwraps an `UploadSource`, so that a synchronous source stays so. */
export function toRangeSource(input: FileInput): RangeSource {
  if (input instanceof UploadSource) return innerOf(input);
  if (input instanceof ArrayBuffer) return bytesSource(new Uint8Array(input));
  if (ArrayBuffer.isView(input)) {
    return bytesSource(new Uint8Array(input.buffer, input.byteOffset, input.byteLength));
  }
  if (typeof input === "object" && Number.isSafeInteger(input?.size) && input.size >= 0) {
    if ("range" in input && typeof input.range === "function") return input;
    if ("slice" in input) return blobSource(input);
  }
  throw new SatchelError(
    "invalid-argument",
    "A file must be a File, a Blob, bytes or an UploadSource. " +
      "For a path, use fileSource from satchel-wasm/node.",
  );
}

/** Reads up to the end of the source, and refuses an answer of the wrong length. */
export function readRange(source: RangeSource, offset: number, length: number) {
  const wanted = clamp(source, offset, length);
  if (wanted === 0) return new Uint8Array();
  return after(source.range(offset, wanted), (bytes) => {
    if (ArrayBuffer.isView(bytes) && bytes.length === wanted) return bytes;
    throw new SatchelError("storage", `A source did not return the ${wanted} bytes at ${offset}.`);
  });
}

function clamp({ size }: RangeSource, offset: number, length: number): number {
  if (!Number.isInteger(offset) || !Number.isInteger(length) || offset < 0 || length < 0) {
    throw new SatchelError("invalid-argument", `${offset} and ${length} are no offset and length.`);
  }
  return Math.max(0, Math.min(length, size - offset));
}

function bytesSource(bytes: Uint8Array): RangeSource {
  const range = (offset: number, length: number) => bytes.subarray(offset, offset + length);
  return { size: bytes.length, synchronous: true, range };
}

function blobSource(blob: Blob & { name?: string }): RangeSource {
  const range = async (offset: number, length: number) =>
    new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer());
  return { size: blob.size, name: blob.name, type: blob.type, range };
}
