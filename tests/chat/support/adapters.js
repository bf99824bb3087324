// The real adapters, each pointed at a stand-in that keeps the request and refuses it.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createBedrockAnthropic } from "@ai-sdk/amazon-bedrock/anthropic";
import { createBedrockMantle } from "@ai-sdk/amazon-bedrock/mantle";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createAnthropic as createOldAnthropic } from "@ai-sdk/anthropic-3";
import { createAzure } from "@ai-sdk/azure";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createVertex } from "@ai-sdk/google-vertex";
import { createVertexAnthropic } from "@ai-sdk/google-vertex/anthropic";
import { createVertexMaas } from "@ai-sdk/google-vertex/maas";
import { createGoogleVertexXai } from "@ai-sdk/google-vertex/xai";
import { createGroq } from "@ai-sdk/groq";
import { createMistral } from "@ai-sdk/mistral";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { createXai } from "@ai-sdk/xai";
import { createOpenRouter } from "@openrouter/ai-sdk-provider";
import { createAI } from "agents/models/ai-sdk";
import { createGateway, generateText, wrapLanguageModel } from "ai";
import { satchelMiddleware, satchelTools } from "satchel-wasm/ai-sdk";
import { createWorkersAI } from "workers-ai-provider";
import { listen } from "../../js/support/helpers.js";

/** By the ids that they report. Each makes a model from the settings and the model's id. */
export const ADAPTERS = {
  "anthropic.messages": (settings, id) => createAnthropic(settings)(id),
  "anthropic.messages of version 3": (settings, id) => createOldAnthropic(settings)(id),
  "amazon-bedrock": (settings, id) => createAmazonBedrock(settings)(id),
  "bedrock.anthropic.messages": (settings, id) => createBedrockAnthropic(settings)(id),
  "bedrock-mantle.chat": (settings, id) => createBedrockMantle(settings).chat(id),
  "bedrock-mantle.responses": (settings, id) => createBedrockMantle(settings).responses(id),
  "google.generative-ai": (settings, id) => createGoogleGenerativeAI(settings)(id),
  "google.vertex.chat": (settings, id) => createVertex(settings)(id),
  "googleVertex.anthropic.messages": (settings, id) => createVertexAnthropic(settings)(id),
  "vertex.maas.chat": (settings, id) => createVertexMaas(settings)(id),
  "googleVertex.xai.chat": (settings, id) => createGoogleVertexXai(settings)(id),
  "openai.chat": (settings, id) => createOpenAI(settings).chat(id),
  "openai.responses": (settings, id) => createOpenAI(settings)(id),
  "azure.chat": (settings, id) => createAzure(settings).chat(id),
  "azure.responses": (settings, id) => createAzure(settings)(id),
  "azure.deepseek": (settings, id) => createAzure(settings).deepseek(id),
  "mistral.chat": (settings, id) => createMistral(settings)(id),
  "xai.responses": (settings, id) => createXai(settings)(id),
  "groq.chat": (settings, id) => createGroq(settings)(id),
  "workersai.chat": ({ binding }, id) => createWorkersAI({ binding })(id),
  cloudflare: ({ binding }, id) => createAI({ binding })(id),
  "my-google.chat": (settings, id) =>
    createOpenAICompatible({ ...settings, name: "my-google" })(id),
  gateway: (settings, id) => createGateway(settings)(id),
  openrouter: (settings, id) => createOpenRouter(settings)(id),
};

/** Sends the messages through the middleware and the adapter, and returns what was on the wire. */
export async function wireOf(session, adapter, modelId, messages) {
  let body;
  const { url, close } = await listen(async (request, response) => {
    body = await json(request);
    response.writeHead(400).end("{}");
  });
  const post = (_, input) => fetch(url, { method: "POST", body: JSON.stringify(input) });
  const settings = {
    baseURL: url,
    apiKey: "none",
    region: "here",
    project: "none",
    location: "here",
    // With a client of its own, Google's library looks for no credentials.
    googleAuthOptions: { authClient: { getAccessToken: async () => ({ token: "none" }) } },
    binding: { run: post, gateway: () => ({}) },
  };
  const model = ADAPTERS[adapter](settings, modelId);
  assert.equal(model.provider, adapter.split(" ")[0]);
  const failure = await generateText({
    model: wrapLanguageModel({ model, middleware: satchelMiddleware(session) }),
    tools: await satchelTools(session),
    messages,
    maxRetries: 0,
  }).catch((error) => error);
  close();
  if (!body) throw failure;
  return body;
}

/** Every string in some JSON. */
export function stringsIn(value) {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(stringsIn) : [];
}
