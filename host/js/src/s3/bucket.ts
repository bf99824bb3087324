// The operations on an S3 bucket that the stores need.

import { SatchelError } from "../errors.js";
import type { RangeSource } from "../source.js";
import { type PartUpload, partedSink } from "../stores/parted-sink.js";
import { MIN_FETCH_BYTES, readingAhead } from "../stores/read-ahead.js";
import type { Sink } from "../stores/types.js";
import { failure, S3Client, type S3Options, type S3Request } from "./client.js";
import { element, elements, escapeXml, textOf } from "./xml.js";

// Both limits are those of S3.
const MAX_KEY_BYTES = 1024;
const KEYS_PER_DELETE = 1000;

export class Bucket {
  readonly #client: S3Client;
  readonly #prefix: string;

  constructor(options: S3Options) {
    this.#client = new S3Client(options);
    const folders = (options.prefix ?? "").split("/").filter((name) => name !== "");
    this.#prefix = folders.map((name) => `${name}/`).join("");
  }

  /** A path is its key as it stands, with nothing escaped. */
  key(path: string): string {
    const key = this.#prefix + path;
    const hasControl = [...key].some((character) => character < " " || character === "\x7f");
    if (!hasControl && new TextEncoder().encode(key).length <= MAX_KEY_BYTES) return key;
    throw new SatchelError(
      "forbidden",
      "A path in S3 has 1,024 bytes at most, and no control character.",
    );
  }

  /** None if there is no such object. Most are read by this one request. */
  async open(key: string): Promise<RangeSource | undefined> {
    const get = (offset: number, length: number, { headers, expected }: S3Request) =>
      this.#client.send("GET", key, {
        headers: { range: `bytes=${offset}-${offset + length - 1}`, ...headers },
        expected,
      });
    const start = await get(0, MIN_FETCH_BYTES, { expected: [404, 416] });
    const bytes = new Uint8Array(await start.arrayBuffer());
    if (start.status === 404 && !new TextDecoder().decode(bytes).includes("NoSuchBucket")) return;
    if (start.status === 404) throw failure(404, "NoSuchBucket");
    // An empty object has no range.
    const first = start.status === 416 ? new Uint8Array() : bytes;
    const total =
      start.status === 206 ? start.headers.get("content-range")?.split("/")[1] : undefined;
    const headers = { "if-match": start.headers.get("etag") ?? "*" };
    return readingAhead(
      Number(total ?? first.length),
      (offset, length) => get(offset, length, { headers }),
      first,
    );
  }

  create(key: string): Sink {
    return partedSink(
      (body) => this.#client.text("PUT", key, { body }),
      async () => this.parts(key, await this.beginParts(key)),
    );
  }

  async beginParts(key: string): Promise<string> {
    return textOf(await this.#client.text("POST", key, { query: { uploads: "" } }), "UploadId");
  }

  parts(key: string, uploadId: string): PartUpload<string> {
    const part = (etag: string, index: number) =>
      element("Part", element("PartNumber", `${index + 1}`) + element("ETag", escapeXml(etag)));
    return {
      put: async (number, body) => {
        const response = await this.#client.send("PUT", key, {
          query: { partNumber: `${number}`, uploadId },
          body,
        });
        await response.arrayBuffer();
        return response.headers.get("etag") ?? "";
      },
      complete: (etags) =>
        this.#client.text("POST", key, {
          query: { uploadId },
          body: element("CompleteMultipartUpload", etags.map(part).join("")),
        }),
      abort: async () => {
        await (
          await this.#client.send("DELETE", key, { query: { uploadId }, expected: [404] })
        ).text();
      },
    };
  }

  /** The keys that start with `prefix`. With a delimiter, those below it come as folders. */
  async list(prefix: string, delimiter?: string) {
    const found = { files: [] as { key: string; size: number }[], folders: [] as string[] };
    let token = "";
    do {
      const query = {
        "list-type": "2",
        prefix,
        ...(delimiter && { delimiter }),
        ...(token && { "continuation-token": token }),
      };
      const page = await this.#client.text("GET", "", { query });
      for (const file of elements(page, "Contents"))
        found.files.push({ key: textOf(file, "Key"), size: Number(textOf(file, "Size")) });
      for (const folder of elements(page, "CommonPrefixes"))
        found.folders.push(textOf(folder, "Prefix"));
      token = textOf(page, "NextContinuationToken");
    } while (token);
    return found;
  }

  async delete(keys: string[]): Promise<void> {
    for (let start = 0; start < keys.length; start += KEYS_PER_DELETE) {
      const objects = keys
        .slice(start, start + KEYS_PER_DELETE)
        .map((key) => element("Object", element("Key", escapeXml(key))));
      const body = element("Delete", element("Quiet", "true") + objects.join(""));
      // S3 wants a checksum here, and the web's cryptography has no MD5.
      const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(body));
      const headers = {
        "x-amz-sdk-checksum-algorithm": "SHA256",
        "x-amz-checksum-sha256": btoa(String.fromCharCode(...new Uint8Array(digest))),
      };
      await this.#client.text("POST", "", { query: { delete: "" }, headers, body });
    }
  }
}
