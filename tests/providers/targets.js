// For each provider and format: Satchel's options, the SDK's type of a message, and the message
// that carries a tool's content.

const chat = {
  from: "openai/resources/chat/completions",
  type: "ChatCompletionMessageParam",
  toolResult: (content) => ({ role: "tool", tool_call_id: "c1", content }),
};

const aiSdk = {
  from: "ai",
  type: "ModelMessage",
  toolResult: (value) => ({
    role: "tool",
    content: [
      { type: "tool-result", toolCallId: "c1", toolName: "t", output: { type: "content", value } },
    ],
  }),
};

export const TARGETS = {
  anthropic: {
    options: { provider: "anthropic" },
    from: "@anthropic-ai/sdk/resources/messages",
    type: "MessageParam",
    toolResult: (content) => ({
      role: "user",
      content: [{ type: "tool_result", tool_use_id: "c1", content }],
    }),
  },
  "openai-chat": { ...chat, options: { provider: "openai-chat" } },
  "text-only": { ...chat, options: { provider: "text-only" } },
  openrouter: {
    ...chat,
    options: { provider: "openrouter" },
    from: "@openrouter/sdk/models",
    type: "ChatMessages$Outbound",
  },
  "openai-responses": {
    options: { provider: "openai-responses" },
    from: "openai/resources/responses/responses",
    type: "ResponseInputItem",
    toolResult: (output) => ({ type: "function_call_output", call_id: "c1", output }),
  },
  gemini: {
    options: { provider: "gemini" },
    from: "@google/genai",
    type: "Content",
    toolResult: ([{ text }, ...parts]) => ({
      role: "user",
      parts: [{ functionResponse: { name: "t", response: { output: text }, parts } }],
    }),
  },
  bedrock: {
    options: { provider: "bedrock" },
    from: "@aws-sdk/client-bedrock-runtime",
    type: "Message",
    toolResult: (content) => ({
      role: "user",
      content: [{ toolResult: { toolUseId: "c1", content } }],
    }),
  },
  "ai-sdk": { ...aiSdk, options: { format: "ai-sdk" } },
  "ai-sdk-anthropic": { ...aiSdk, options: { provider: "anthropic", format: "ai-sdk" } },
  mcp: {
    options: { format: "mcp" },
    from: "@modelcontextprotocol/sdk/types.js",
    type: "CallToolResult",
    toolResult: (content) => ({ content }),
  },
};
