// One request to a session's routes, tried again while that can help.
import { SatchelError, toSatchelError } from "../errors.js";
import { type Watchdog, watchdog } from "./watchdog.js";

/** Where a session's routes are, and how to call them. */
export interface ClientOptions {
  /** The session's URL, such as `/api/sessions/s1`, or an Agent's URL and `/sessions/this`. */
  url: string | URL;
  headers?: Record<string, string>;
  /** Makes the call fail as `cancelled`. */
  signal?: AbortSignal;
  /**
   * How often a request is sent again after a network fault, 408, 429 or 5xx. 6 unless set, and
   * `Infinity` waits out any outage. The pauses grow to 30 s, and end when a browser comes online.
   */
  retries?: number;
  /** Hears `true` when a request is to be sent again, and `false` once that request has ended. */
  onRetrying?: (isRetrying: boolean) => void;
  /**
   * A request that makes no progress for so long is a network fault. Where the platform reports no
   * progress, it gets as long again for each MiB that it sends. 60,000 unless set.
   */
  stallTimeoutMs?: number;
  /** Sends the requests. With it, progress is reported only as each one ends. */
  fetch?: typeof fetch;
}

export interface Call {
  /** `GET` unless set. */
  method?: string;
  /** Below the session's URL. */
  path: string;
  headers?: Record<string, string>;
  body?: Blob | FormData | string;
  cache?: "no-store";
  /** Hears which share of the body has gone, where the platform tells. */
  onSent?: (share: number) => void;
}

/** Six retries then bridge half a minute, which a deploy or a change of network may take. */
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;

export const urlOf = (session: string | URL, path: string) =>
  `${String(session).replace(/\/$/, "")}/${path}`;

export const request = <Answer>(options: ClientOptions, call: Call) =>
  withRetries(options, call, readJson<Answer>);

export const requestBlob = (options: ClientOptions, call: Call) =>
  withRetries(options, call, (response) =>
    response.ok ? response.blob() : readJson<never>(response),
  );

async function withRetries<Answer>(
  options: ClientOptions,
  call: Call,
  read: (response: Response) => Promise<Answer>,
): Promise<Answer> {
  const { signal, retries = 6 } = options;
  if (!options.fetch) checkAddress(options);
  let attempt = 0;
  try {
    for (; ; attempt++) {
      let delay = FIRST_PAUSE_MS * 2 ** attempt * (0.75 + Math.random() / 2);
      const watch = watchdog(patience(options, call), signal);
      try {
        signal?.throwIfAborted();
        const response = await send(options, call, watch);
        delay = Math.max(delay, Number(response.headers.get("retry-after")) * 1000 || 0);
        return await read(response);
      } catch (thrown) {
        if (signal?.aborted) throw toSatchelError(signal.reason, "cancelled");
        await checkReadable(fileOf(call));
        const error = toFault(watch.signal.reason ?? thrown);
        if (attempt >= retries || !isNetworkFault(error)) throw error;
      } finally {
        watch.end();
      }
      if (attempt === 0) options.onRetrying?.(true);
      await pause(Math.min(delay, LONGEST_PAUSE_MS), signal);
    }
  } finally {
    if (attempt > 0) options.onRetrying?.(false);
  }
}

/** Each platform has its own words for it, such as "Failed to fetch", and none is for people. */
function toFault(cause: unknown): SatchelError {
  if (cause instanceof SatchelError) return cause;
  return new SatchelError("unavailable", "The server could not be reached.", { cause });
}

function fileOf({ body }: Call): Blob | undefined {
  const file = body instanceof FormData ? body.get("file") : body;
  return file instanceof Blob ? file : undefined;
}

/** A request fails alike for a network that is down and for a file that cannot be read. */
export async function checkReadable(file: Blob | undefined): Promise<void> {
  try {
    await file?.slice(0, 1).arrayBuffer();
  } catch (cause) {
    const message = "The file cannot be read. It may be a folder, or have been moved or changed.";
    throw new SatchelError("invalid-argument", message, { cause });
  }
}

function patience(options: ClientOptions, call: Call): number {
  const { stallTimeoutMs = 60_000 } = options;
  const file = fileOf(call);
  const isUnseen = file && !(call.onSent && seesProgress(options));
  return stallTimeoutMs * (1 + (isUnseen ? file.size / 2 ** 20 : 0));
}

const seesProgress = (options: ClientOptions) =>
  !options.fetch && typeof XMLHttpRequest === "function";

/** `fetch` fails alike for a malformed URL or header and for a network that is down. */
function checkAddress({ url, headers }: ClientOptions): void {
  try {
    new Request(url, { headers });
  } catch (error) {
    throw toSatchelError(error, "invalid-argument");
  }
}

/** Ends early if `signal` aborts, or when a browser comes online. */
export function pause(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      globalThis.removeEventListener?.("online", end);
      resolve();
    };
    const timer = setTimeout(end, milliseconds);
    signal?.addEventListener("abort", end);
    globalThis.addEventListener?.("online", end);
    if (signal?.aborted) end();
  });
}

/**
 * Whether a call failed because the server could not be reached or could not answer for now. That
 * says nothing of the file, and the same call may succeed later.
 */
export function isNetworkFault(error: unknown): boolean {
  if (!(error instanceof SatchelError)) return false;
  const { code, status } = error;
  if (status === undefined) return code === "unavailable" || code === "timeout";
  if (status === 408 || status === 429) return true;
  return status >= 500 && code !== "unsupported";
}

/** A proxy or a sign-in page may answer in Satchel's place, and not with its JSON. */
async function readJson<Answer>(response: Response): Promise<Answer> {
  const { ok, status } = response;
  const text = await response.text();
  let json: { error?: { code?: string; message?: string } } | undefined;
  try {
    json = JSON.parse(text);
  } catch {}
  if (ok && (json || status === 204)) return json as Answer;
  const code = json?.error?.code ?? CODES[status] ?? "unavailable";
  const fallback = `The server answered ${status}, and not as Satchel's routes do.`;
  throw new SatchelError(code, json?.error?.message ?? fallback, { status });
}

const CODES: Record<number, string> = {
  401: "forbidden",
  403: "forbidden",
  404: "not-found",
  413: "too-large",
};

function send(
  options: ClientOptions,
  { method = "GET", path, body, cache, onSent, ...call }: Call,
  watch: Watchdog,
) {
  const url = urlOf(options.url, path);
  const init = { method, body, headers: { ...options.headers, ...call.headers } };
  if (onSent && seesProgress(options)) return sendWatched(url, init, watch, onSent);
  return (options.fetch ?? fetch)(url, { ...init, cache, signal: watch.signal });
}

/** Unlike `fetch`, an `XMLHttpRequest` tells how much of a body has gone. */
function sendWatched(
  url: string,
  { method, headers = {}, body }: Pick<Call, "headers" | "body"> & { method: string },
  { signal, feed }: Watchdog,
  onSent: (share: number) => void,
): Promise<Response> {
  const xhr = new XMLHttpRequest();
  return new Promise((resolve, reject) => {
    xhr.open(method, url);
    for (const [name, value] of Object.entries(headers)) xhr.setRequestHeader(name, value);
    xhr.upload.onprogress = ({ loaded, total }) => {
      feed();
      onSent(total && loaded / total);
    };
    xhr.onloadend = () => {
      if (xhr.status === 0) return reject(new Error("No answer came."));
      const wait = xhr.getAllResponseHeaders().match(/^retry-after: (\d+)/im)?.[1] ?? "";
      const init = { status: xhr.status, headers: { "retry-after": wait } };
      resolve(new Response(xhr.responseText || null, init));
    };
    signal.addEventListener("abort", () => xhr.abort());
    xhr.send(body);
  });
}
