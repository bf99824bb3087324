import type { Awaitable } from "./awaitable.js";
import type { Folder } from "./folder.js";
import type { Limits } from "./options.js";
import type { Artifact, Capabilities, Warning } from "./outcome.js";
import type { UploadSource } from "./source.js";

/** Which files a preprocessor is offered. */
export type FileRole = "upload" | "member" | "image" | "scan" | (string & {});

/** Turns a file into Markdown and artifacts. The first in the list that matches gets the file. */
export interface Preprocessor {
  name: string;
  /** Exact types, `image/*`, or a star on both sides for all. */
  mimeTypes: string[];
  /** All, unless given. OCR would take `["scan"]`, to be spared logos and photos. */
  roles?: FileRole[];
  /** To fail with a code of your choice, throw a `SatchelError`. Anything else is `crashed`. */
  process(
    source: UploadSource,
    mimeType: string,
    context: PreprocessorContext,
  ): Awaitable<PreprocessorResult>;
}

/** Which file a preprocessor has before it, and where it may write. */
export interface PreprocessorContext {
  filename: string;
  role: FileRole;
  /** The run's number, from 1. */
  attempt: number;
  sessionId?: string;
  uploadId?: string;
  /** For an artifact: the page that it is from. */
  page?: number;
  /** For an artifact: the name of the file that it came out of. */
  parent?: string;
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
  /** This file's own folder. It is revoked when `process` ends. */
  files: Folder;
  /** Shows in the upload's progress. */
  progress(done: number, total?: number): void;
}

/** A place in the content for what the pipeline learns about an artifact. */
export interface Insertion {
  /** In bytes of UTF-8. */
  offset: number;
  /** Bytes at `offset` that stand in for the artifact's text, and go if it yields any. */
  placeholder?: number;
  /** An index into `artifacts`. */
  artifact: number;
}

/** What a preprocessor made of a file. */
export interface PreprocessorResult {
  /** The text. For a long one, write a file and list it with the role `content` instead. */
  markdown?: string;
  /**
   * Files in `context.files`; their role is `data` unless given. Those with the role `member`,
   * `image` or `scan` are offered to the preprocessors in turn.
   */
  artifacts?: (Pick<Artifact, "path" | "mimeType"> & Partial<Artifact>)[];
  /** In order of offset. */
  insertions?: Insertion[];
  capabilities?: Capabilities;
  warnings?: Warning[];
  /** Pages or slides in the whole file. */
  pages?: number;
  /** What the built-ins spent of the upload's budget. Pass it on when you wrap them. */
  extra?: Record<string, string>;
}
