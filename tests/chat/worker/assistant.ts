// The sample of docs/ai-sdk.md.
import { anthropic } from "@ai-sdk/anthropic";
import { AIChatAgent } from "@cloudflare/ai-chat";
import { convertToModelMessages, isStepCount, streamText, wrapLanguageModel } from "ai";
import { withSatchel } from "satchel-wasm/agents";
import { satchelMiddleware, satchelTools } from "satchel-wasm/ai-sdk";

export class Assistant extends withSatchel(AIChatAgent<{ BLOBS: R2Bucket }>) {
  protected satchelOptions() {
    // Your Worker decides who reaches this Agent.
    return { bucket: this.env.BLOBS, authorize: () => true };
  }

  override async onChatMessage() {
    const middleware = satchelMiddleware(this.files);
    const baseUrl = `/agents/assistant/${this.name}`;
    const tools = await satchelTools(this.files, { baseUrl, usedOnly: true });
    return streamText({
      model: wrapLanguageModel({ model: anthropic("claude-sonnet-4-5"), middleware }),
      messages: await convertToModelMessages(this.messages, { tools }),
      tools,
      stopWhen: isStepCount(10),
    }).toUIMessageStreamResponse();
  }
}
