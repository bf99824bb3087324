import { SatchelError, throwAsStorage } from "../errors.js";
import { type RangeSource, UploadSource } from "../source.js";
import { readingAhead } from "../stores/read-ahead.js";
import { retryingR2 } from "./r2-retry.js";

/**
 * Opens an R2 object as a file, which is read in ranges. It fails as `not-found` if there is none.
 */
export async function r2Source(bucket: R2Bucket, key: string): Promise<UploadSource> {
  const object = await retryingR2(() => bucket.head(key)).catch(throwAsStorage);
  if (!object) throw new SatchelError("not-found", `There is no blob ${JSON.stringify(key)}.`);
  return UploadSource.from(rangesOf(bucket, object));
}

/**
 * Opens the first thousand objects whose keys start with `prefix`, and returns them by the rest of
 * their keys. That suits the `models` of `ocr`.
 */
export async function r2Files(
  bucket: R2Bucket,
  prefix: string,
): Promise<Record<string, UploadSource>> {
  const { objects } = await retryingR2(() => bucket.list({ prefix })).catch(throwAsStorage);
  return Object.fromEntries(
    objects.map((object) => [
      object.key.slice(prefix.length),
      UploadSource.from(rangesOf(bucket, object)),
    ]),
  );
}

function rangesOf(bucket: R2Bucket, { key, size, etag, httpMetadata }: R2Object): RangeSource {
  async function get(offset: number, length: number): Promise<R2ObjectBody> {
    const object = await retryingR2(() =>
      bucket.get(key, { range: { offset, length }, onlyIf: { etagMatches: etag } }),
    );
    if (object && "body" in object) return object;
    throw new SatchelError("storage", "The blob was replaced or removed while it was being read.");
  }

  return {
    ...readingAhead(size, get),
    name: key.split("/").at(-1),
    type: httpMetadata?.contentType,
  };
}
