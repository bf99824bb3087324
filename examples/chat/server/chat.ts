import { AIChatAgent, type OnChatMessageOptions } from "@cloudflare/ai-chat";
import { convertToModelMessages, isStepCount, streamText, wrapLanguageModel } from "ai";
import { builtins } from "satchel-wasm";
import { type SatchelAgentOptions, withSatchel } from "satchel-wasm/agents";
import { satchelMiddleware, satchelTools } from "satchel-wasm/ai-sdk";
import { avif } from "./avif.js";
import type { Env } from "./env.js";
import { modelOf } from "./model.js";
import { ocr } from "./ocr.js";

export class Chat extends withSatchel(AIChatAgent<Env>) {
  protected satchelOptions(): SatchelAgentOptions {
    return {
      bucket: this.env.BLOBS,
      preprocessors: [ocr(modelOf(this.env)), avif(this.env.IMAGES), ...builtins()],
      // The SDK holds a request in memory several times over, and an isolate has 128 MB.
      limits: { requestBudgetBytes: 8 << 20 },
      // The Worker lets only a chat's owner reach it.
      authorize: () => true,
    };
  }

  override async onChatMessage(_onFinish: unknown, options?: OnChatMessageOptions) {
    // Half of the model's context. Files beyond it are left to the tools.
    const middleware = satchelMiddleware(this.files, { tokenBudget: 100_000 });
    const tools = await satchelTools(this.files, { baseUrl: `/agents/chat/${this.name}` });
    const result = streamText({
      model: wrapLanguageModel({ model: modelOf(this.env), middleware }),
      messages: await convertToModelMessages(this.messages, { tools }),
      tools,
      stopWhen: isStepCount(10),
      abortSignal: options?.abortSignal,
    });
    return result.toUIMessageStreamResponse();
  }
}
