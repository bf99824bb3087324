import type * as wit from "../../generated/files/interfaces/exports/satchel-files-uploads.js";
import type { ErrorCode } from "../errors.js";
import type { Progress } from "../options.js";
import {
  type Artifact,
  type Capabilities,
  defined,
  toArtifact,
  toCapabilities,
  toNumber,
  toProgress,
  type Warning,
} from "../outcome.js";

/** The record of an uploaded file and of what was made from it. It is plain JSON. */
export interface Upload {
  uploadId: string;
  sessionId: string;
  filename: string;
  mimeType: string;
  size: number;
  sha256?: string;
  status: "processing" | "ready" | "failed" | "deleted";
  /** The upload's folder, as the agent sees it. */
  basePath: string;
  /**
   * The name of the original file in that folder. If the blob store holds the original, there is no
   * such file.
   */
  originalName: string;
  /** Where the blob store holds the original, if it does. */
  blobRef?: string;
  /** When it was added, in epoch milliseconds. */
  createdAt: number;
  /** When it became ready or failed, in epoch milliseconds. */
  completedAt?: number;
  /** How often its conversion was started. */
  attempts: number;
  /** The first message that used it. Without one, the upload is *pending*. */
  usedInMessageId?: string;
  /**
   * Its Markdown. If that is long, this holds only its start, an outline and the path of the whole;
   * `uploads.open(upload, "content.md")` reads it all.
   */
  extractedContent?: string;
  /** The files that the conversion wrote. Their paths are relative to `basePath`. */
  artifacts: Artifact[];
  capabilities: Capabilities;
  warnings: Warning[];
  /** The number of pages or slides in the whole file. */
  pages?: number;
  /** Why it failed. */
  error?: { code: ErrorCode; message: string };
  /** How far its conversion has come, while that is under way. */
  progress?: Progress;
}

/** The state of an upload that arrives in parts. Each part but the last has `partSize` bytes. */
export interface Parts {
  uploadId: string;
  size: number;
  partSize: number;
  partCount: number;
  /** The numbers, from 1, of the parts that are safely stored. */
  received: number[];
  /** When the upload is dropped unless another part arrives, in epoch milliseconds. */
  expiresAt: number;
}

/** @internal */
export function toUpload({ extra: _, ...upload }: wit.Upload): Upload {
  return defined({
    ...upload,
    size: Number(upload.size),
    status: upload.status as Upload["status"],
    createdAt: Number(upload.createdAt),
    completedAt: toNumber(upload.completedAt),
    artifacts: upload.artifacts.map(toArtifact),
    capabilities: toCapabilities(upload.capabilities),
    error: upload.error && { code: upload.error.code, message: upload.error.message },
    progress: upload.progress && toProgress(upload.progress),
  });
}

/** @internal */
export function toParts({ extra: _, ...parts }: wit.Parts): Parts {
  return {
    ...parts,
    size: Number(parts.size),
    partSize: Number(parts.partSize),
    received: [...parts.received],
    expiresAt: Number(parts.expiresAt),
  };
}
