import {
  convertToModelMessages,
  isStepCount,
  streamText,
  type UIMessage,
  wrapLanguageModel,
} from "ai";
import type { Session } from "satchel-wasm";
import { satchelMiddleware, satchelTools } from "satchel-wasm/ai-sdk";
import { endingOf, failure } from "./endings.js";
import type { Env } from "./env.js";
import { explain, TOO_SLOW } from "./explain.js";
import { modelOf } from "./model.js";
import type { Ending } from "./protocol.js";

/** Half of the model's context. Files beyond it are left to the tools. */
const TOKEN_BUDGET = 100_000;
/** Each step is a paid request, so a model that goes in circles must be stopped. */
const MAX_STEPS = 10;

interface Turn {
  env: Env;
  files: Session;
  messages: UIMessage[];
  /** The Agent's URL, for the links to the files that it sends. */
  baseUrl: string;
  abortSignal?: AbortSignal;
  /** Hears how the answer ended. */
  onEnding(ending: Ending | undefined): void;
}

/** Streams the model's answer to the messages, with their files and Satchel's tools. */
export async function answer({ env, files, messages, baseUrl, abortSignal, onEnding }: Turn) {
  const middleware = satchelMiddleware(files, { tokenBudget: TOKEN_BUDGET });
  // A file is uploaded when it is attached, but is not for the model until it is sent.
  const tools = await satchelTools(files, { baseUrl, usedOnly: true });
  const result = streamText({
    model: wrapLanguageModel({ model: modelOf(env), middleware }),
    messages: await convertToModelMessages(messages, { tools }),
    tools,
    stopWhen: isStepCount(MAX_STEPS),
    timeout: { stepMs: env.MODEL_TIMEOUT_SECONDS * 1000 },
    abortSignal,
    onEnd({ finishReason, steps }) {
      const isEmpty = steps.every(({ text, toolCalls }) => !text.trim() && !toolCalls.length);
      onEnding(endingOf(finishReason, isEmpty));
    },
    onAbort() {
      if (!abortSignal?.aborted) onEnding(failure(TOO_SLOW));
    },
    onError({ error }) {
      // The whole error holds the request, and with it the person's files.
      console.error(String(error));
      onEnding(failure(explain(error)));
    },
  });
  return result.toUIMessageStreamResponse();
}
