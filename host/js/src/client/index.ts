// Uploads from a browser. Nothing here loads WebAssembly.
import { type ErrorCode, SatchelError } from "../errors.js";
import type { CallOptions, Limits, ProcessingOptions, Progress } from "../options.js";
import type { Warning } from "../outcome.js";
import { type ClientOptions, pause, request, urlOf } from "./request.js";
import { sendInParts, sendWhole } from "./send.js";

export type { ClientOptions, ErrorCode, Progress, Warning };
export { SatchelError };

/** A file part of the AI SDK's UI messages, whose URL is the reference `satchel:ID`. */
export interface FilePart {
  type: "file";
  url: string;
  mediaType: string;
  filename: string;
}

/** How a file is sent and converted. `onProgress` hears the stage `uploading`, in bytes. */
export interface UploadOptions
  extends ClientOptions,
    CallOptions,
    Omit<ProcessingOptions, "processingTimeoutMs" | "limits"> {
  /** The file's own, unless set. */
  filename?: string;
  /** A larger file goes in parts of this size. 8 MiB unless set. */
  partSize?: number;
}

/** What became of an upload. */
export interface Processed {
  status: "ready" | "failed" | "deleted";
  /** Why it failed. */
  error?: { code: ErrorCode; message: string };
  warnings: Warning[];
  pages?: number;
}

/** What a server takes. */
export interface ServerLimits {
  /** By their names in `docs/limits.md`, such as `maxFileBytes`. */
  limits: Limits;
  /** Such as `image/*`. All, unless given. */
  allowedTypes?: string[];
}

/** What the route for one upload answers. */
interface State extends Omit<Processed, "status" | "error"> {
  status: Processed["status"] | "processing";
  filename: string;
  mimeType: string;
  error?: string;
  errorCode?: string;
  progress?: Progress;
}

const REFERENCE = /^satchel:([\w-]+)/;
const PART_BYTES = 8 << 20;
const FIRST_POLL_MS = 100;
const LONGEST_POLL_MS = 1000;

/**
 * Sends a file, and returns the part to put in a message as soon as the server has it safely.
 * Called again with a `File` that was cut off, even after a reload, it sends only the parts that are
 * missing. A file that is attached twice becomes two uploads.
 */
export async function upload(file: Blob, options: UploadOptions): Promise<FilePart> {
  if (!(file instanceof Blob) || !options?.url)
    throw new SatchelError("invalid-argument", "upload needs a File or Blob, and the option url.");
  // All that is not the client's own is an option of the conversion, and the server knows which.
  const { url: _url, retries: _retries, stallTimeoutMs: _stall, filename: name, ...rest } = options;
  const { partSize = PART_BYTES } = options;
  const chosen = Object.entries(rest).filter(([, value]) => value !== Object(value));
  let done = -1;
  // A request that is sent again starts at nothing, and a progress bar should not run back.
  const onSent = (bytes: number) => {
    if (Math.floor(bytes) <= done) return;
    done = Math.floor(bytes);
    options.onProgress?.({ stage: "uploading", done, total: file.size });
  };
  const transfer = {
    file,
    filename: name ?? (file as Partial<File>).name ?? "file",
    fields: { ...Object.fromEntries(chosen.sort()), partSize },
    client: options,
    onSent,
  };
  onSent(0);
  const id = await (file.size <= partSize
    ? sendWhole(transfer)
    : sendInParts(transfer).catch((error) => {
        const hasNoBlobStore = error.code === "unsupported" && error.status >= 500;
        return hasNoBlobStore ? sendWhole(transfer) : Promise.reject(error);
      }));
  onSent(file.size);
  const { filename, mimeType } = await stateOf(id, options);
  return { type: "file", url: `satchel:${id}`, mediaType: mimeType, filename };
}

/** Waits until an upload is ready or has failed. A file that cannot be converted is no error. */
export async function processed(
  part: Pick<FilePart, "url">,
  options: ClientOptions & CallOptions,
): Promise<Processed> {
  for (let delay = FIRST_POLL_MS; ; delay = Math.min(delay * 1.5, LONGEST_POLL_MS)) {
    const { status, progress, warnings, pages, ...state } = await stateOf(idOf(part), options);
    if (status !== "processing") {
      const { error: message, errorCode: code = "crashed" } = state;
      return { status, warnings, pages, error: message ? { code, message } : undefined };
    }
    if (progress) options.onProgress?.(progress);
    await pause(delay, options.signal);
  }
}

/** Takes back an upload that no message has used. Fails as `conflict` for one that has been. */
export async function remove(part: Pick<FilePart, "url">, options: ClientOptions): Promise<void> {
  await request(options, { method: "DELETE", path: `uploads/${idOf(part)}` });
}

/** Asks what the server takes, so that a page can refuse a file before it sends it. */
export function limits(options: ClientOptions): Promise<ServerLimits> {
  return request<ServerLimits>(options, { method: "GET", path: "limits" });
}

/** Where a file part can be fetched, for a link or an `img`. Any other URL stays as it is. */
export function downloadUrl(
  part: { url: string; filename?: string },
  { url }: Pick<ClientOptions, "url">,
): string {
  if (!REFERENCE.test(part.url)) return part.url;
  return urlOf(
    url,
    `uploads/${idOf(part)}/${encodeURIComponent(part.filename || "file")}?original`,
  );
}

function idOf({ url }: Pick<FilePart, "url">): string {
  const id = REFERENCE.exec(url)?.[1];
  if (!id) throw new SatchelError("invalid-argument", "The part refers to no upload.");
  return id;
}

const stateOf = (id: string, options: ClientOptions) =>
  request<State>(options, { method: "GET", path: `uploads/${id}` });
