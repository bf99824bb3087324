// How a page refers to an upload.
import { SatchelError } from "../errors.js";
import { type ClientOptions, urlOf } from "./request.js";

/** A file part of the AI SDK's UI messages, whose URL is the reference `satchel:ID`. */
export interface FilePart {
  type: "file";
  url: string;
  mediaType: string;
  filename: string;
}

const REFERENCE = /^satchel:([\w-]+)/;

/** Where a file part can be fetched, for a link or an `img`. Any other URL stays as it is. */
export function downloadUrl(
  part: { url: string; filename?: string },
  { url }: Pick<ClientOptions, "url">,
): string {
  if (!REFERENCE.test(part.url)) return part.url;
  return urlOf(
    url,
    `uploads/${uploadIdOf(part)}/${encodeURIComponent(part.filename || "file")}?original`,
  );
}

/** The upload's id, as the routes take it. */
export function uploadIdOf({ url }: Pick<FilePart, "url">): string {
  const id = REFERENCE.exec(url)?.[1];
  if (!id) throw new SatchelError("invalid-argument", "The part refers to no upload.");
  return id;
}
