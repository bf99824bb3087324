import { SatchelError, toSatchelError } from "../errors.js";
import { type RangeSource, UploadSource } from "../source.js";
import { retrying } from "./r2-retry.js";

/** Each read is a counted subrequest, so a short one fetches this much, for those that follow. */
const MIN_FETCH_BYTES = 256 << 10;

/** An R2 object, read by range. Fails as `not-found` if there is none. */
export async function r2Source(bucket: R2Bucket, key: string): Promise<UploadSource> {
  const object = await retrying(() => bucket.head(key)).catch((error) =>
    Promise.reject(toSatchelError(error, "storage")),
  );
  if (!object) throw new SatchelError("not-found", `There is no blob ${JSON.stringify(key)}.`);
  return UploadSource.from(rangesOf(bucket, object));
}

/** The first thousand objects whose keys start with `prefix`, by the rest of their keys. */
export async function r2Files(
  bucket: R2Bucket,
  prefix: string,
): Promise<Record<string, UploadSource>> {
  const { objects } = await retrying(() => bucket.list({ prefix })).catch((error) =>
    Promise.reject(toSatchelError(error, "storage")),
  );
  return Object.fromEntries(
    objects.map((object) => [
      object.key.slice(prefix.length),
      UploadSource.from(rangesOf(bucket, object)),
    ]),
  );
}

function rangesOf(bucket: R2Bucket, { key, size, etag, httpMetadata }: R2Object): RangeSource {
  async function get(offset: number, length: number): Promise<R2ObjectBody> {
    const object = await retrying(() =>
      bucket.get(key, { range: { offset, length }, onlyIf: { etagMatches: etag } }),
    );
    if (object && "body" in object) return object;
    throw new SatchelError("storage", "The blob was replaced or removed while it was being read.");
  }

  let last = { start: 0, bytes: new Uint8Array() };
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
      reader ??= (await get(offset, length)).body.getReader();
      const { done, value } = await reader.read();
      if (done) controller.close();
      else controller.enqueue(value);
    };
    return new ReadableStream({ pull, cancel: () => reader?.cancel() }, { highWaterMark: 0 });
  }

  return { size, name: key.split("/").at(-1), type: httpMetadata?.contentType, range, stream };
}
