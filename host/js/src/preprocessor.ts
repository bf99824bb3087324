import type { Awaitable } from "./awaitable.js";
import type { Folder } from "./folder.js";
import type { Limits } from "./options.js";
import type { Artifact, Capabilities, Warning } from "./outcome.js";
import type { UploadSource } from "./source.js";

/**
 * What a file that is offered to a preprocessor is: the upload itself, or something found in it.
 */
export type FileRole = "upload" | "member" | "image" | "scan" | (string & {});

/**
 * Turns a file into Markdown and artifacts. The first one in the list whose types and roles match
 * gets the file. See [Preprocessors](preprocessors.md).
 */
export interface Preprocessor {
  name: string;
  /**
   * The types that it takes: exact ones, patterns such as `image/*`, or a star on both sides of the
   * slash for all.
   */
  mimeTypes: string[];
  /**
   * The roles that it takes; all, unless given. OCR would take `["scan"]`, so that it gets no logos
   * or photos.
   */
  roles?: FileRole[];
  /**
   * Converts one file. Throw a `SatchelError` to fail with a code of your choice; any other error
   * becomes `crashed`.
   */
  process(
    source: UploadSource,
    mimeType: string,
    context: PreprocessorContext,
  ): Awaitable<PreprocessorResult>;
}

/** Tells a preprocessor which file it has been given, and where it may write. */
export interface PreprocessorContext {
  filename: string;
  role: FileRole;
  /** Which attempt at this upload this is, from 1. */
  attempt: number;
  sessionId?: string;
  uploadId?: string;
  /** For something found in another file: the page that it is from. */
  page?: number;
  /** For something found in another file: the name of that file. */
  parent?: string;
  /** The pages that the caller has asked for, such as `"1-5,9"`. */
  pages?: string;
  password?: string;
  /** Whether embedded pictures are wanted. */
  images: boolean;
  /** Whether the pictures of scanned pages are wanted. */
  scans: boolean;
  /** The limits that differ from their defaults. */
  limits: Limits;
  /** Aborts when the time is up or the run is stopped. Satchel then waits no longer. */
  signal: AbortSignal;
  /** A folder for this file's artifacts. It can no longer be used once `process` has ended. */
  files: Folder;
  /** Reports how far the work has come. That shows in the upload's `progress`. */
  progress(done: number, total?: number): void;
}

/**
 * Marks the place in the Markdown where Satchel puts an artifact's text, such as what OCR reads in
 * a scan.
 */
export interface Insertion {
  /** The place, in bytes of UTF-8. */
  offset: number;
  /**
   * The length in bytes of a stand-in text at `offset`. It is removed if the artifact yields text.
   */
  placeholder?: number;
  /** An index into `artifacts`. */
  artifact: number;
}

/** What a preprocessor returns. */
export interface PreprocessorResult {
  /** The text. For a long one, write a file and list it with the role `content` instead. */
  markdown?: string;
  /**
   * The files that it wrote to `context.files`. Their role is `data` unless given. Those with the
   * role `member`, `image` or `scan` are offered to the preprocessors in their turn.
   */
  artifacts?: (Pick<Artifact, "path" | "mimeType"> & Partial<Artifact>)[];
  /** Where the texts of artifacts belong, in the order of their offsets. */
  insertions?: Insertion[];
  capabilities?: Capabilities;
  warnings?: Warning[];
  /** The number of pages or slides in the whole file. */
  pages?: number;
  /** What the built-in preprocessors used of the upload's limits. If you wrap them, pass it on. */
  extra?: Record<string, string>;
}
