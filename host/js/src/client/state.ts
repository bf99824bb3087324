// What has become of uploads.
import type { ErrorCode } from "../errors.js";
import type { CallOptions, Progress } from "../options.js";
import { type Artifact, type Capabilities, toCapabilities, type Warning } from "../outcome.js";
import { type FilePart, uploadIdOf } from "./part.js";
import { type ClientOptions, pause, request } from "./request.js";

/** What became of an upload. */
export interface Processed {
  status: "ready" | "failed" | "deleted";
  /** Why it failed. The code `encrypted` asks for `reprocess` with a password. */
  error?: { code: ErrorCode; message: string };
  warnings: Warning[];
  pages?: number;
  capabilities: Capabilities;
  /** What was made of it. The one whose role is `content` is the Markdown. */
  artifacts: Artifact[];
}

/** An upload as it was when `list` was called. */
export interface Listed extends Omit<Processed, "status" | "artifacts"> {
  part: FilePart;
  status: Processed["status"] | "processing";
  size: number;
  /** Epoch milliseconds. */
  createdAt: number;
}

/** Which uploads are listed. */
export interface ListOptions extends ClientOptions {
  /** Only those that no message has used. */
  pending?: boolean;
}

/** What the routes say of one upload. */
interface State extends Omit<Listed, "part" | "error" | "capabilities"> {
  uploadId: string;
  filename: string;
  mimeType: string;
  error?: string;
  errorCode?: string;
  progress?: Progress;
  /** Flags, and counts such as `pagesProcessed`. */
  capabilities?: Record<string, boolean | number>;
  artifacts?: Artifact[];
}

const FIRST_POLL_MS = 100;
const LONGEST_POLL_MS = 1000;
/** The most that the route gives at once. */
const UPLOADS_PER_PAGE = 1000;

/** Waits until an upload is ready or has failed. A file that cannot be converted is no error. */
export async function processed(
  part: Pick<FilePart, "url">,
  options: ClientOptions & CallOptions,
): Promise<Processed> {
  for (let delay = FIRST_POLL_MS; ; delay = Math.min(delay * 1.5, LONGEST_POLL_MS)) {
    const state = await stateOf(uploadIdOf(part), options);
    const { status, progress, artifacts = [] } = state;
    if (status !== "processing") return { status, artifacts, ...findingsOf(state) };
    if (progress) options.onProgress?.(progress);
    await pause(delay, options.signal);
  }
}

/** All of a session's uploads, oldest first. It takes one request for each thousand. */
export async function list(options: ListOptions): Promise<Listed[]> {
  const query = `limit=${UPLOADS_PER_PAGE}&pending=${options.pending ?? false}`;
  const all: Listed[] = [];
  let cursor: string | undefined;
  do {
    const path = `uploads?${query}${cursor ? `&after=${cursor}` : ""}`;
    const page = await request<{ uploads: State[]; next?: string }>(options, { path });
    all.push(...page.uploads.map(toListed));
    cursor = page.next;
  } while (cursor);
  return all;
}

export const stateOf = (id: string, options: ClientOptions) =>
  request<State>(options, { path: `uploads/${id}` });

export function toPart({ uploadId, mimeType, filename }: State): FilePart {
  return { type: "file", url: `satchel:${uploadId}`, mediaType: mimeType, filename };
}

function toListed(state: State): Listed {
  const { status, size, createdAt } = state;
  return { part: toPart(state), status, size, createdAt, ...findingsOf(state) };
}

function findingsOf({ warnings, pages, capabilities = {}, ...state }: State) {
  const { error: message, errorCode: code = "crashed" } = state;
  const error = message ? { code, message } : undefined;
  const raised = Object.keys(capabilities).filter((flag) => capabilities[flag] === true);
  return { warnings, pages, capabilities: toCapabilities(raised), error };
}
