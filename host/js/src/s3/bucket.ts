// The requests of S3 that the stores need.
import { AwsV4Signer } from "aws4fetch";
import { SatchelError } from "../errors.js";
import type { RangeSource } from "../source.js";
import { type PartUpload, partedSink } from "../stores/parted-sink.js";
import { MIN_FETCH_BYTES, readingAhead } from "../stores/read-ahead.js";
import type { Sink } from "../stores/types.js";
import { element, elements, escapeXml, textOf } from "./xml.js";

/** Where a bucket is, and the keys to it. */
export interface S3Options {
  bucket: string;
  /** What all keys start with, before a slash. */
  prefix?: string;
  /** Of any store but Amazon's, such as `https://ACCOUNT.r2.cloudflarestorage.com`. */
  endpoint?: string;
  /** `us-east-1` unless set. */
  region?: string;
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

interface Call {
  query?: Record<string, string>;
  headers?: Record<string, string>;
  body?: Uint8Array | string;
  /** Statuses beside those of success that are the caller's to read. */
  expected?: number[];
}

const MAX_KEY_BYTES = 1024;
const KEYS_PER_DELETE = 1000;
/** The component has retries of its own, and a caller is waiting. */
const PAUSES_MS = [100, 400, 1600];
/** For an answer to begin, after a part has been sent. */
const TIMEOUT_MS = 60_000;

export class Bucket {
  readonly #options: S3Options;
  readonly #url: string;
  readonly #prefix: string;
  readonly #signingKeys = new Map<string, ArrayBuffer>();

  constructor(options: S3Options) {
    const { bucket, prefix = "", region = "us-east-1", endpoint } = options;
    if (!bucket || !options.accessKeyId || !options.secretAccessKey) {
      const message = "s3Stores needs a bucket, an accessKeyId and a secretAccessKey.";
      throw new SatchelError("invalid-argument", message);
    }
    this.#options = { ...options, region };
    this.#url = `${endpoint?.replace(/\/$/, "") ?? `https://s3.${region}.amazonaws.com`}/${bucket}`;
    this.#prefix = prefix
      .split("/")
      .reduce((start, name) => (name ? `${start}${name}/` : start), "");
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
    const get = (offset: number, length: number, { headers, expected }: Call) =>
      this.#send("GET", key, {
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
      (body) => this.#text("PUT", key, { body }),
      async () => this.parts(key, await this.beginParts(key)),
    );
  }

  async beginParts(key: string): Promise<string> {
    return textOf(await this.#text("POST", key, { query: { uploads: "" } }), "UploadId");
  }

  parts(key: string, uploadId: string): PartUpload<string> {
    const part = (etag: string, index: number) =>
      element("Part", element("PartNumber", `${index + 1}`) + element("ETag", escapeXml(etag)));
    return {
      put: async (number, body) => {
        const response = await this.#send("PUT", key, {
          query: { partNumber: `${number}`, uploadId },
          body,
        });
        await response.arrayBuffer();
        return response.headers.get("etag") ?? "";
      },
      complete: (etags) =>
        this.#text("POST", key, {
          query: { uploadId },
          body: element("CompleteMultipartUpload", etags.map(part).join("")),
        }),
      abort: async () => {
        await (await this.#send("DELETE", key, { query: { uploadId }, expected: [404] })).text();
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
      const page = await this.#text("GET", "", { query });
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
      await this.#text("POST", "", { query: { delete: "" }, headers, body });
    }
  }

  /** S3 can tell of an error after it has sent the status 200. */
  async #text(method: string, key: string, call: Call): Promise<string> {
    const text = await (await this.#send(method, key, call)).text();
    const [error] = elements(text, "Error");
    if (error) throw failure(200, textOf(error, "Code"));
    return text;
  }

  async #send(method: string, key: string, call: Call): Promise<Response> {
    for (let tries = 0; ; tries++) {
      const pause = PAUSES_MS[tries];
      const answer = await this.#sendOnce(method, key, call).catch((error: Error) => error);
      if (!(answer instanceof Error) && (answer.ok || call.expected?.includes(answer.status)))
        return answer;
      const error =
        answer instanceof Error
          ? unreachable(answer)
          : failure(answer.status, textOf(await answer.text(), "Code"));
      const mayPass = answer instanceof Error || answer.status >= 500 || answer.status === 429;
      if (!mayPass || pause === undefined) throw error;
      await new Promise((resolve) => setTimeout(resolve, pause * (0.5 + Math.random())));
    }
  }

  async #sendOnce(
    method: string,
    key: string,
    { query = {}, headers, body }: Call,
  ): Promise<Response> {
    const path = key.split("/").map(encodeURIComponent).join("/");
    const search = Object.entries(query).map((pair) => pair.map(encodeURIComponent).join("="));
    const url = `${this.#url}${path && `/${path}`}?${search.join("&")}`;
    const request = { method, url, headers, body: body as BodyInit | undefined };
    const signed = await new AwsV4Signer({
      ...this.#options,
      ...request,
      service: "s3",
      cache: this.#signingKeys,
    }).sign();
    // It ends with the answer's head, since a download lasts as long as its reader likes.
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), TIMEOUT_MS);
    try {
      return await fetch(signed.url, {
        method,
        headers: signed.headers,
        body: request.body,
        signal: patience.signal,
      });
    } finally {
      clearTimeout(timer);
    }
  }
}

function failure(status: number, code: string): SatchelError {
  const options = { status: status === 507 ? 507 : undefined };
  return new SatchelError("storage", `The S3 store failed: status ${status}, ${code}.`, options);
}

function unreachable(cause: Error): SatchelError {
  return new SatchelError("storage", `The S3 store did not answer: ${cause.cause ?? cause}.`, {
    cause,
  });
}
