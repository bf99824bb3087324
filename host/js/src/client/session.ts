// The calls that are one request each.
import type { Limits } from "../options.js";
import { type FilePart, uploadIdOf } from "./part.js";
import { type ClientOptions, request, requestBlob } from "./request.js";

/** What a server takes. */
export interface ServerLimits {
  /** By their names in `docs/reference.md`, such as `maxFileBytes`. */
  limits: Limits;
  /** Such as `image/*`. All, unless given. */
  allowedTypes?: string[];
}

/** Takes back an upload that no message has used. Fails as `conflict` for one that has been. */
export async function remove(part: Pick<FilePart, "url">, options: ClientOptions): Promise<void> {
  await request(options, { method: "DELETE", path: `uploads/${uploadIdOf(part)}` });
}

/** Asks what the server takes, so that a page can refuse a file before it sends it. */
export function limits(options: ClientOptions): Promise<ServerLimits> {
  return request<ServerLimits>(options, { path: "limits" });
}

/** Erases the session with all its files. Once it returns they are gone; if it fails, call it again. */
export async function deleteSession(options: ClientOptions): Promise<void> {
  await request(options, { method: "DELETE", path: "" });
}

/**
 * Fetches a `path` below `url`, such as `uploads/ID/content.md`, with the retries of the other calls.
 * The header `range` gives a piece of a file.
 */
export function get(path: string, options: ClientOptions): Promise<Blob> {
  // Chromium cuts a range to the length that it has cached, though `reprocess` has changed the file.
  return requestBlob(options, { path, cache: "no-store" });
}
