/** The bindings and settings of `wrangler.jsonc`. */
export interface Env {
  BLOBS: R2Bucket;
  IMAGES: ImagesBinding;
  MODEL_PROVIDER: "anthropic" | "openai";
  MODEL_ID: string;
  MODEL_BASE_URL?: string;
  MODEL_API_KEY: string;
}
