import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import type { Env } from "./env.js";

/** The model that chats and reads scans. */
export function modelOf(env: Env) {
  const settings = {
    apiKey: env.MODEL_API_KEY || undefined,
    baseURL: env.MODEL_BASE_URL || undefined,
  };
  return env.MODEL_PROVIDER === "openai"
    ? createOpenAI(settings).chat(env.MODEL_ID)
    : createAnthropic(settings)(env.MODEL_ID);
}
