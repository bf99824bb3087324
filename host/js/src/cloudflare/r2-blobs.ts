import { quietly } from "../awaitable.js";
import { SatchelError } from "../errors.js";
import { partedSink } from "../stores/parted-sink.js";
import type { BlobStore, Owner, Sink } from "../stores/types.js";
import { retryingR2 } from "./r2-retry.js";
import { r2Source } from "./r2-source.js";

const KEYS_PER_DELETE = 1000;
/** R2 tells its error codes only in the message. */
const NO_SUCH_UPLOAD = "(10024)";

/** A blob's ref is its key, and a session owns the keys under the prefix, its id and `/`. */
export class R2Blobs implements BlobStore {
  readonly #bucket: R2Bucket;
  readonly #prefix: string;

  constructor(bucket: R2Bucket, prefix: string) {
    this.#bucket = bucket;
    this.#prefix = prefix;
  }

  newRef({ sessionId }: Owner): string {
    return `${this.#prefix}${sessionId}/${crypto.randomUUID()}`;
  }

  open(owner: Owner, ref: string) {
    return r2Source(this.#bucket, this.#keyOf(owner, ref));
  }

  create(owner: Owner, ref: string, length?: number): Sink {
    const key = this.#keyOf(owner, ref);
    if (length === undefined) return unknownLengthSink(this.#bucket, key);
    return knownLengthSink(length, async (body) => {
      await this.#bucket.put(key, body);
    });
  }

  async release(owner: Owner, refs: string[]): Promise<void> {
    const keys = refs.map((ref) => this.#keyOf(owner, ref));
    while (keys.length > 0) {
      const some = keys.splice(0, KEYS_PER_DELETE);
      await retryingR2(() => this.#bucket.delete(some));
    }
  }

  async beginParts(owner: Owner, ref: string): Promise<string> {
    const key = this.#keyOf(owner, ref);
    return (await retryingR2(() => this.#bucket.createMultipartUpload(key))).uploadId;
  }

  createPart(
    owner: Owner,
    ref: string,
    token: string,
    number: number,
    length: number,
  ): Sink<string> {
    const upload = this.#resume(owner, ref, token);
    return knownLengthSink(length, async (body) => (await upload.uploadPart(number, body)).etag);
  }

  async completeParts(owner: Owner, ref: string, token: string, receipts: string[]): Promise<void> {
    const parts = receipts.map((etag, index) => ({ partNumber: index + 1, etag }));
    await retryingR2(() => this.#resume(owner, ref, token).complete(parts));
  }

  async abortParts(owner: Owner, ref: string, token: string): Promise<void> {
    try {
      await retryingR2(() => this.#resume(owner, ref, token).abort());
    } catch (error) {
      if (!String(error).includes(NO_SUCH_UPLOAD)) throw error;
    }
  }

  #resume(owner: Owner, ref: string, token: string): R2MultipartUpload {
    return this.#bucket.resumeMultipartUpload(this.#keyOf(owner, ref), token);
  }

  #keyOf({ sessionId }: Owner, ref: string): string {
    const start = `${this.#prefix}${sessionId}/`;
    if (ref.startsWith(start) && !ref.split("/").includes("..")) return ref;
    throw new SatchelError(
      "forbidden",
      `A blob of this session has a key that starts with "${start}".`,
    );
  }
}

/** Streams into one request. The last write is held back: R2 stores the object once it has all bytes. */
function knownLengthSink<Receipt>(
  length: number,
  send: (body: ReadableStream) => Promise<Receipt>,
): Sink<Receipt> {
  const { readable, writable } = new FixedLengthStream(length);
  const writer = writable.getWriter();
  let sending: Promise<Receipt> | undefined;
  let held: Uint8Array | undefined;
  /** A request that fails stops reading, so a write must not wait for it alone. */
  const whileSending = (step: Promise<void>) => {
    sending ??= send(readable);
    return new Promise<void>((resolve, reject) => {
      step.then(resolve, reject);
      sending?.catch(reject);
    });
  };
  return {
    async write(bytes) {
      if (bytes.length === 0) return;
      if (held) await whileSending(writer.write(held));
      held = bytes;
    },
    async finish() {
      if (held) await whileSending(writer.write(held));
      await whileSending(writer.close());
      return sending as Promise<Receipt>;
    },
    abort() {
      quietly(() => writer.abort());
    },
  };
}

function unknownLengthSink(bucket: R2Bucket, key: string): Sink {
  return partedSink<R2UploadedPart>(
    (bytes) => retryingR2(() => bucket.put(key, bytes)),
    async () => {
      const upload = await retryingR2(() => bucket.createMultipartUpload(key));
      return {
        put: (number, bytes) => retryingR2(() => upload.uploadPart(number, bytes)),
        complete: (parts) => retryingR2(() => upload.complete(parts)),
        abort: () => upload.abort(),
      };
    },
  );
}
