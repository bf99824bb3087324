// Signs requests to one S3 bucket, sends them, and repeats those that may succeed later.
import { AwsV4Signer } from "aws4fetch";
import { SatchelError } from "../errors.js";
import { retrying } from "../stores/retry.js";
import { elements, textOf } from "./xml.js";

/** Where an S3 bucket is, and the credentials for it. */
export interface S3Options {
  bucket: string;
  /** A folder in the bucket, under which Satchel keeps all its keys. */
  prefix?: string;
  /** The URL of a store other than Amazon's, such as `https://ACCOUNT.r2.cloudflarestorage.com`. */
  endpoint?: string;
  /** `us-east-1` unless set. */
  region?: string;
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

export interface S3Request {
  query?: Record<string, string>;
  headers?: Record<string, string>;
  body?: Uint8Array | string;
  /** Statuses beside those of success that are the caller's to read. */
  expected?: number[];
}

/** How long an answer may take to begin, after a part has been sent. */
const TIMEOUT_MS = 60_000;
const TOO_MANY_REQUESTS = 429;
const INSUFFICIENT_STORAGE = 507;

/** A failure after which the same request may succeed. */
class TransientError extends SatchelError {}

export class S3Client {
  readonly #options: S3Options;
  readonly #url: string;
  readonly #signingKeys = new Map<string, ArrayBuffer>();

  constructor(options: S3Options) {
    const { bucket, region = "us-east-1", endpoint } = options;
    if (!bucket || !options.accessKeyId || !options.secretAccessKey) {
      const message = "s3Stores needs a bucket, an accessKeyId and a secretAccessKey.";
      throw new SatchelError("invalid-argument", message);
    }
    this.#options = { ...options, region };
    this.#url = `${endpoint?.replace(/\/$/, "") ?? `https://s3.${region}.amazonaws.com`}/${bucket}`;
  }

  /** The answer's text. S3 can report an error in it after it has sent the status 200. */
  async text(method: string, key: string, request: S3Request): Promise<string> {
    const response = await this.send(method, key, request);
    const text = await response.text();
    const [error] = elements(text, "Error");
    if (error) throw failure(200, textOf(error, "Code"));
    return text;
  }

  send(method: string, key: string, request: S3Request): Promise<Response> {
    const attempt = async () => {
      const response = await this.#fetch(method, key, request).catch(throwUnreachable);
      if (response.ok || request.expected?.includes(response.status)) return response;
      throw failure(response.status, textOf(await response.text(), "Code"));
    };
    return retrying(attempt, (error) => error instanceof TransientError);
  }

  async #fetch(
    method: string,
    key: string,
    { query = {}, headers, body }: S3Request,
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
    // The timeout ends with the answer's headers, since a download lasts as long as its reader likes.
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
    try {
      return await fetch(signed.url, {
        method,
        headers: signed.headers,
        body: request.body,
        signal: timeout.signal,
      });
    } finally {
      clearTimeout(timer);
    }
  }
}

export function failure(status: number, code: string): SatchelError {
  const Failure = status >= 500 || status === TOO_MANY_REQUESTS ? TransientError : SatchelError;
  const options = { status: status === INSUFFICIENT_STORAGE ? status : undefined };
  return new Failure("storage", `The S3 store failed: status ${status}, ${code}.`, options);
}

function throwUnreachable(cause: Error): never {
  const message = `The S3 store did not answer: ${cause.cause ?? cause}.`;
  throw new TransientError("storage", message, { cause });
}
