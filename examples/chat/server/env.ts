import type { Chat } from "./chat.js";

/** The bindings and settings of `wrangler.jsonc`. */
export interface Env {
  Chat: DurableObjectNamespace<Chat>;
  BLOBS: R2Bucket;
  IMAGES: ImagesBinding;
  MODEL_PROVIDER: "anthropic" | "openai";
  MODEL_ID: string;
  MODEL_BASE_URL?: string;
  MODEL_TIMEOUT_SECONDS: number;
  MODEL_API_KEY?: string;
}
