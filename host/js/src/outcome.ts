import type * as wit from "../generated/files/interfaces/satchel-files-types.js";
import { SatchelError } from "./errors.js";
import type { Progress } from "./options.js";

/**
 * Flags that say what a reader of the Markdown should know about it. A flag that does not apply is
 * absent.
 */
export interface Capabilities {
  /** The file holds pictures. */
  embeddedImages?: boolean;
  /** Some text came from OCR. */
  ocr?: boolean;
  /** Some pages hold text that could not be read. */
  needsOcr?: boolean;
  /** The Markdown holds only a part of the file. */
  truncated?: boolean;
  /** The file is kept, but no text was taken from it. */
  assetOnly?: boolean;
  [flag: string]: boolean | undefined;
}

/** What an artifact is. [The reference](reference.md#roles) explains each role. */
export type ArtifactRole =
  | "content"
  | "member"
  | "member-content"
  | "image"
  | "scan"
  | "model-image"
  | "unlocked"
  | "data"
  | (string & {});

/** A file that a conversion wrote, such as the Markdown, a picture or a member of an archive. */
export interface Artifact {
  path: string;
  mimeType: string;
  role: ArtifactRole;
  size: number;
  /** The page or slide that it is from. */
  page?: number;
  /** Where the blob store holds its full bytes, if it does. */
  blobRef?: string;
  /** What a preprocessor has said that it shows. */
  description?: string;
}

/**
 * A note that something was skipped or guessed. [The reference](reference.md#warnings) explains
 * each code.
 */
export interface Warning {
  code: string;
  message: string;
}

/** Leaves out the fields that have no value, as JSON would. */
export function defined<T extends object>(fields: T): T {
  const kept = {} as T;
  for (const name in fields) if (fields[name] !== undefined) kept[name] = fields[name];
  return kept;
}

export const toNumber = (value?: bigint) => (value === undefined ? undefined : Number(value));

export function toCapabilities(flags: string[]): Capabilities {
  return Object.fromEntries(flags.map((flag) => [flag, true]));
}

/** @internal */
export function toArtifact(artifact: wit.Artifact): Artifact {
  return defined({ ...artifact, size: Number(artifact.size) });
}

/** @internal */
export function toProgress({ stage, done, total }: wit.Progress): Progress {
  return { stage, done: Number(done), total: Number(total) };
}

/** @internal */
export function toError({ code, message, status }: wit.Error): SatchelError {
  return new SatchelError(code, message, { status: status || undefined });
}
