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

/** A person's file, and what was made of it. It is plain JSON. */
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
  /** The original's name in that folder. A stored upload has no such file. */
  originalName: string;
  /** The original of a stored upload. */
  blobRef?: string;
  /** Epoch milliseconds. */
  createdAt: number;
  completedAt?: number;
  /** Runs started. */
  attempts: number;
  usedInMessageId?: string;
  /** The Markdown; if that is long, its start, an outline and the path of the whole. */
  extractedContent?: string;
  /** Paths are relative to `basePath`. */
  artifacts: Artifact[];
  capabilities: Capabilities;
  warnings: Warning[];
  pages?: number;
  /** Why it failed. */
  error?: { code: ErrorCode; message: string };
  /** While it is being processed. */
  progress?: Progress;
}

/** An upload that comes in parts. Each part but the last has `partSize` bytes. */
export interface Parts {
  uploadId: string;
  size: number;
  partSize: number;
  partCount: number;
  /** The numbers, from 1, of the parts that are safely stored. */
  received: number[];
  /** Epoch milliseconds at which it is dropped, unless another part comes. */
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
