import assert from "node:assert/strict";
import { after, test } from "node:test";
import { convertToModelMessages } from "ai";
import { createSatchel, memoryStores } from "satchel-wasm";
import { ingest, satchelTools } from "satchel-wasm/ai-sdk";
import { noise, pdf, png } from "../js/support/fixtures.js";
import { ADAPTERS, stringsIn, wireOf } from "./support/adapters.js";
import { inlinePart, userMessage } from "./support/fixtures.js";

globalThis.AI_SDK_LOG_WARNINGS = false;
const satchel = createSatchel(memoryStores());
after(() => satchel.close());
const session = satchel.session("s");
const tools = await satchelTools(session);
const prompt = async (...messages) =>
  convertToModelMessages(await ingest(session, messages), { tools });

const REPORT = pdf("Sales rose in spring.");
await session.uploads.add(new File([png(200, 100)], "chart.png"));
const input = { upload: "chart.png" };
const output = await tools.view_pages.execute(input, {});
const THREE_FILES = await prompt(
  userMessage(
    "1",
    "Look.",
    inlinePart("photo.png", "image/png", png(160, 100)),
    inlinePart("Bericht für Q3.pdf", "application/pdf", REPORT),
  ),
  {
    id: "2",
    role: "assistant",
    parts: [
      { type: "tool-view_pages", toolCallId: "call", state: "output-available", input, output },
    ],
  },
);

const [LLAMA, CLAUDE] = ["meta-llama/llama-4-scout-17b-16e-instruct", "claude-opus-5-5"];
/** An adapter, a model, and what it gets as files. */
const CASES = [
  ["anthropic.messages", CLAUDE, "pictures and PDF"],
  ["anthropic.messages of version 3", CLAUDE, "pictures and PDF"],
  ["amazon-bedrock", `us.anthropic.${CLAUDE}`, "pictures and PDF"],
  ["amazon-bedrock", "us.amazon.nova-pro-v1:0", "pictures and PDF"],
  ["amazon-bedrock", "us.mistral.pixtral-large-2502-v1:0", "pictures and PDF"],
  ["amazon-bedrock", "us.meta.llama3-3-70b-instruct-v1:0", "nothing"],
  ["bedrock.anthropic.messages", `anthropic.${CLAUDE}`, "pictures and PDF"],
  ["bedrock-mantle.chat", "google.gemma-3-27b-it", "pictures"],
  ["bedrock-mantle.chat", "openai.gpt-oss-120b", "nothing"],
  ["bedrock-mantle.responses", "openai.gpt-5.5", "pictures and PDF"],
  ["google.generative-ai", "gemini-3.5-flash", "pictures and PDF"],
  ["google.generative-ai", "gemini-2.5-pro", "pictures and PDF"],
  ["google.vertex.chat", "gemini-3.5-flash", "pictures and PDF"],
  ["googleVertex.anthropic.messages", CLAUDE, "pictures and PDF"],
  ["vertex.maas.chat", "meta/llama-4-scout-17b-16e-instruct-maas", "pictures"],
  ["googleVertex.xai.chat", "xai/grok-4.20-reasoning", "pictures"],
  ["openai.chat", "gpt-5.5", "pictures and PDF"],
  ["openai.responses", "gpt-5.5", "pictures and PDF"],
  ["azure.chat", "my-deployment", "pictures and PDF"],
  ["azure.responses", "my-deployment", "pictures and PDF"],
  ["azure.deepseek", "deepseek-v4-pro", "nothing"],
  ["azure.deepseek", "deepseek-v4-flash-vision-exp", "pictures"],
  ["mistral.chat", "mistral-medium-latest", "pictures and PDF"],
  ["xai.responses", "grok-4.7", "pictures"],
  ["groq.chat", LLAMA, "pictures"],
  ["groq.chat", "openai/gpt-oss-120b", "nothing"],
  ["workersai.chat", "@cf/meta/llama-4-scout-17b-16e-instruct", "pictures"],
  ["workersai.chat", "@cf/meta/llama-3.3-70b-instruct-fp8-fast", "nothing"],
  ["cloudflare", `anthropic/${CLAUDE}`, "pictures"],
  ["my-google.chat", "gemini-3.5-flash", "pictures"],
  ["my-google.chat", "a-model-of-my-own", "nothing"],
  ["gateway", "anthropic/claude-opus-5.5", "pictures and PDF"],
  ["gateway", "openai/gpt-oss-120b", "nothing"],
  ["openrouter", "anthropic/claude-opus-5.5", "pictures and PDF"],
  ["openrouter", "openai/gpt-oss-120b", "nothing"],
];

test("every adapter has a case", () => {
  assert.deepEqual(new Set(CASES.map(([adapter]) => adapter)), new Set(Object.keys(ADAPTERS)));
});

for (const [adapter, model, gets] of CASES) {
  test(`${model} through ${adapter} gets ${gets}, and word of the rest`, async (t) => {
    const warn = t.mock.method(console, "warn", () => {});
    const strings = stringsIn(await wireOf(session, adapter, model, THREE_FILES));
    const isFile = (text) => /^(data:[\w/]+;base64,)?(iVBORw0|JVBERi0)[\w+/=]+$/.test(text);
    const count = (start) => strings.filter((text) => isFile(text) && text.includes(start)).length;
    const words = strings
      .filter((text) => !isFile(text))
      .join("\n")
      .replaceAll('\\"', '"');
    const [seesPictures, takesPdf] = [gets.includes("pictures"), gets.includes("PDF")];
    assert.deepEqual(
      [count("iVBORw0"), count("JVBERi0")],
      [seesPictures ? 2 : 0, takesPdf ? 1 : 0],
    );
    assert.doesNotMatch(words, /iVBORw0|JVBERi0|satchel:/);
    assert.equal(words.includes("Sales rose in spring."), !takesPdf);
    for (const name of ["photo.png", "chart.png", "Bericht für Q3.pdf"]) {
      const isSaidToBeMissing = !seesPictures && name.endsWith(".png");
      assert.ok(
        words.includes(isSaidToBeMissing ? `[Image unavailable: ${name}` : `"${name}" (upload "`),
        name,
      );
    }
    assert.equal(words.includes("Look at pages of a PDF"), seesPictures);
    assert.equal(warn.mock.callCount(), adapter.endsWith("version 3") ? 1 : 0);
  });
}

test("Claude on Bedrock gets citations, and so the figures", async () => {
  const citations = async (model) => {
    const { messages } = await wireOf(session, "amazon-bedrock", model, THREE_FILES);
    return messages[0].content.find((block) => block.document).document.citations;
  };
  assert.deepEqual(await citations(`us.anthropic.${CLAUDE}`), { enabled: true });
  assert.equal(await citations("us.amazon.nova-pro-v1:0"), undefined);
});

test("a text file that is to be cited stays a document, letter for letter", async () => {
  const text = "# Not *Markdown*\nGrüße";
  const providerMetadata = { anthropic: { citations: { enabled: true } } };
  const messages = await prompt(
    userMessage("3", "Cite.", { ...inlinePart("a.txt", "text/plain", text), providerMetadata }),
  );
  const [{ source, citations, title }] = (
    await wireOf(session, "anthropic.messages", CLAUDE, messages)
  ).messages[0].content;
  assert.deepEqual([source.data, citations, title], [text, { enabled: true }, "a.txt"]);
});

test("Gemini gets recordings, and its own picture with its signature", async () => {
  const sound = Buffer.concat([Buffer.from("RIFF\0\0\0\0WAVEfmt "), noise(900)]);
  const film = Buffer.concat([Buffer.from("\0\0\0\x18ftypisom\0\0\0\0isommp42"), noise(900)]);
  const [made, providerMetadata] = [png(2500, 40), { google: { thoughtSignature: "signed" } }];
  const messages = await prompt(
    userMessage(
      "4",
      "Draw.",
      inlinePart("a.wav", "audio/wav", sound),
      inlinePart("a.mp4", "video/mp4", film),
    ),
    {
      id: "5",
      role: "assistant",
      parts: [{ ...inlinePart(undefined, "image/png", made), providerMetadata }],
    },
    userMessage("6", "Again."),
  );
  const inline = (mimeType, bytes) => ({
    inlineData: { mimeType, data: bytes.toString("base64") },
  });
  const { contents } = await wireOf(session, "google.generative-ai", "gemini-3.5-flash", messages);
  assert.deepEqual(
    contents[0].parts.filter((part) => part.inlineData),
    [inline("audio/wav", sound), inline("video/mp4", film)],
  );
  assert.deepEqual(contents[1].parts, [
    { ...inline("image/png", made), thoughtSignature: "signed" },
  ]);
});
