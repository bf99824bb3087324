import type * as wit from "../../generated/files/interfaces/exports/satchel-files-messages.js";
import type { CallOptions, Limits } from "../options.js";
import { defined } from "../outcome.js";

/** A set of limits and a wire format. */
export type Provider =
  | "anthropic"
  | "openrouter"
  | "openai-chat"
  | "openai-responses"
  | "gemini"
  | "bedrock"
  | "text-only";

/** Entries of the table in `docs/providers.md`, such as `{ anthropic: { maxPages: 100 } }`. */
export type ProviderLimits = Partial<Record<Provider, Record<string, number | string | boolean>>>;

/**
 * Rows of your own for that table. A key is a pattern for an adapter's id, and after a space one for
 * the model's: `{ "acme.chat vision-*": { provider: "openai-chat", maxImages: 4 } }`.
 */
export type ModelRows = Record<string, Record<string, number | string | boolean>>;

/** Chooses the shape of messages. */
export interface FormatOptions {
  provider?: Provider;
  /** The provider's model, such as `claude-opus-5-5`, which may take more or less than others. */
  model?: string;
  /** The provider's own, unless set. */
  format?: "ai-sdk" | "mcp";
}

/** Whose limits hold when files are put before a model. */
export interface ModelOptions extends FormatOptions, CallOptions {
  /** Without `provider`: the `provider` of an AI SDK model, which chooses one. */
  sdkProvider?: string;
  /** The `modelId` of that model. */
  sdkModelId?: string;
  /** Estimated tokens for all files together. 100,000 unless the model is known to have more. */
  tokenBudget?: number;
  providers?: ProviderLimits;
  models?: ModelRows;
  limits?: Limits;
  /** Hears what became of each reference, in the history's order. */
  onReport?: (files: FileReport[]) => void;
}

/** What became of one reference. */
export interface FileReport {
  /** The index of its message. */
  message: number;
  /** `satchel:` and an upload's id or a stored file's path; empty for an inline file. */
  url: string;
  filename: string;
  /** `file` or `text` if it was sent, `omitted` if it did not fit. */
  outcome: "file" | "text" | "omitted" | "unavailable" | (string & {});
  /** Why it was not sent as it is. */
  reason?: string;
  /** What was sent, before base64. */
  bytes: number;
  /** An estimate. */
  tokens: number;
}

/** A content item that stands for a file in a message. It is small, and safe to log. */
export type Reference =
  | {
      type: "document";
      document: { mediaType: string; path: string; byteLength: number; filename?: string };
    }
  | { type: "image_url"; imageUrl: { url: string; detail?: string; filename?: string } }
  | { type: "upload"; uploadId: string };

/** @internal */
export function toFileReport(report: wit.FileReport): FileReport {
  return defined({ ...report, bytes: Number(report.bytes), tokens: Number(report.tokens) });
}
