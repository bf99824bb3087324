// What a caller passes to the methods of `Uploads`, and its checks.
import type { CallOptions, ProcessingOptions } from "../options.js";
import { count, optionalText, text } from "./arguments.js";

/**
 * What you declare of a file. Its bytes decide its type, and a declared size or hash is checked
 * against them.
 */
export interface FileInfo {
  filename: string;
  mimeType?: string;
  size?: number;
  /** 64 lower-case hex digits. */
  sha256?: string;
}

/** A file that is already in the blob store. */
export interface StoredFile extends FileInfo {
  size: number;
  blobRef: string;
}

/** The options for adding an upload. */
export interface UploadOptions extends ProcessingOptions, CallOptions {
  /** Makes the call safe to repeat: the same file under the same key gives the same upload. */
  idempotencyKey?: string;
  /** Marks the upload as used in that message from the start. */
  messageId?: string;
  /** With `false`, the file is only stored. Its upload is then ready, with the flag `assetOnly`. */
  convert?: boolean;
  /**
   * With `false`, the call returns as soon as the file is safely stored, and it is converted in the
   * background.
   */
  wait?: boolean;
}

/** The options of `Uploads.list`. */
export interface ListOptions {
  /** Lists only the uploads that no message has used yet. */
  pending?: boolean;
  /** Lists only the uploads that came after the one with this id. */
  after?: string;
  /** The most uploads to return. All, unless given. */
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
