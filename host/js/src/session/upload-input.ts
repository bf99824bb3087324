// What a caller passes to the methods of `Uploads`, and its checks.
import type { CallOptions, ProcessingOptions } from "../options.js";
import { count, optionalText, text } from "./arguments.js";

/** What the caller says of a file. The bytes decide its type; size and hash are checked. */
export interface FileInfo {
  filename: string;
  mimeType?: string;
  size?: number;
  /** 64 lower-case hex digits. */
  sha256?: string;
}

/** A file that the blob store holds. */
export interface StoredFile extends FileInfo {
  size: number;
  blobRef: string;
}

/** How an upload starts. */
export interface UploadOptions extends ProcessingOptions, CallOptions {
  /** The same file under the same key gives the same upload. */
  idempotencyKey?: string;
  /** Marks the upload as used in that message from the start. */
  messageId?: string;
  /** With `false`, the file is only kept, and is ready as `assetOnly`. */
  convert?: boolean;
  /** With `false`, the call returns once the upload is durable, and it is processed in the background. */
  wait?: boolean;
}

/** Which uploads are listed. */
export interface ListOptions {
  /** Only those that no message has used. */
  pending?: boolean;
  /** Only those after the upload with this id. */
  after?: string;
  limit?: number;
  /** Leaves out `extractedContent` and `artifacts`, which can be long. */
  brief?: boolean;
}

/** An upload, or its id. */
export type UploadRef = string | { uploadId: string };

/** @internal */
export const idOf = (upload: UploadRef) =>
  text(typeof upload === "object" ? upload?.uploadId : upload, "An upload's id");

/** @internal */
export const idsOf = (uploads: UploadRef | UploadRef[]) => [uploads].flat().map(idOf);

/** @internal */
export function toFileInfo({ filename, mimeType, size, sha256 }: FileInfo) {
  return {
    filename: text(filename, "filename"),
    mimeType: optionalText(mimeType, "mimeType"),
    size: size === undefined ? undefined : BigInt(count(size, "size")),
    sha256: optionalText(sha256, "sha256"),
  };
}
