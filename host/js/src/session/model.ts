import type * as wit from "../../generated/files/interfaces/exports/satchel-files-messages.js";
import type { CallOptions, Limits } from "../options.js";
import { defined } from "../outcome.js";

/** A model API. It decides the shape of messages and the limits that they must fit. */
export type Provider =
  | "anthropic"
  | "openrouter"
  | "openai-chat"
  | "openai-responses"
  | "gemini"
  | "bedrock"
  | "text-only";

/**
 * Overrides of [model entries](reference.md#model-entries) by provider, such as `{ anthropic: {
 * maxPages: 100 } }`.
 */
export type ProviderLimits = Partial<Record<Provider, Record<string, number | string | boolean>>>;

/**
 * [Model entries](reference.md#model-entries) for adapters and models of your choice. A key is a
 * pattern for the adapter's id, then a space and a pattern for the model's id: `{ "acme.chat
 * vision-*": { provider: "openai-chat", maxImages: 4 } }`.
 */
export type ModelRows = Record<string, Record<string, number | string | boolean>>;

/** Chooses the shape of messages. */
export interface FormatOptions {
  provider?: Provider;
  /** The provider's model, such as `claude-opus-5-5`, which may take more or less than others. */
  model?: string;
  /** Writes the AI SDK's messages or an MCP tool result, in place of the provider's own shape. */
  format?: "ai-sdk" | "mcp";
}

/** Says which model the files are prepared for, and so which limits they must fit. */
export interface ModelOptions extends FormatOptions, CallOptions {
  /** The `provider` of an AI SDK model. It chooses the limits if `provider` is not given. */
  sdkProvider?: string;
  /** The `modelId` of that model. */
  sdkModelId?: string;
  /**
   * The estimated tokens that all files together may take. The default is 100,000, unless Satchel
   * knows the model's own figure.
   */
  tokenBudget?: number;
  providers?: ProviderLimits;
  models?: ModelRows;
  limits?: Limits;
  /** Is told what became of each reference, in the order of the history. */
  onReport?: (files: FileReport[]) => void;
}

/** What became of one reference when a request was prepared. */
export interface FileReport {
  /** The index of its message. */
  message: number;
  /**
   * `satchel:` followed by an upload's id or a stored file's path. It is empty for an inline file.
   */
  url: string;
  filename: string;
  /**
   * `file` or `text` if it was sent in that form, `omitted` if it did not fit, and `unavailable` if
   * it could not be read.
   */
  outcome: "file" | "text" | "omitted" | "unavailable" | (string & {});
  /** Why it was not sent as it is. */
  reason?: string;
  /** The size of what was sent, before base64. */
  bytes: number;
  /** An estimate of its tokens. */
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
