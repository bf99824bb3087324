import assert from "node:assert/strict";
import { test } from "node:test";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import {
  convertToModelMessages,
  generateText,
  isStepCount,
  streamText,
  wrapLanguageModel,
} from "ai";
import { builtins, createSatchel, memoryStores } from "satchel-wasm";
import { ingest, satchelMiddleware, satchelTools } from "satchel-wasm/ai-sdk";
import { pdf, png } from "../js/support/fixtures.js";
import { latch } from "../js/support/helpers.js";
import { inlinePart, userMessage } from "./support/fixtures.js";
import { filesIn, startProvider } from "./support/provider.js";

const REPORT = pdf("Sales rose in spring.", "Costs fell in autumn.");
const attached = (bytes = REPORT) => [
  userMessage("first", "Look.", inlinePart("report.pdf", "application/pdf", bytes)),
];

async function setUp(t, { answer, ...options } = {}) {
  const satchel = createSatchel({ ...memoryStores(), ...options });
  t.after(() => satchel.close());
  const { url, requests } = await startProvider(t, answer);
  const settings = { baseURL: url, apiKey: "none" };
  const session = satchel.session("s");
  const claude = createAnthropic(settings)("claude-sonnet-4-5");
  const ask = async (uiMessages, { model = claude, abortSignal, ...options } = {}) => {
    const messages = await convertToModelMessages(await ingest(session, uiMessages));
    const middleware = satchelMiddleware(session, options);
    await generateText({ model: wrapLanguageModel({ model, middleware }), messages, abortSignal });
    return requests.at(-1);
  };
  return { session, claude, settings, requests, ask };
}

/** The sample of docs/ai-sdk.md. */
async function respond(session, model, uiMessages, save) {
  const messages = await ingest(session, uiMessages);
  const tools = await satchelTools(session, { baseUrl: "/api" });
  return streamText({
    model: wrapLanguageModel({ model, middleware: satchelMiddleware(session) }),
    messages: await convertToModelMessages(messages, { tools }),
    tools,
    stopWhen: isStepCount(10),
  }).toUIMessageStreamResponse({
    originalMessages: messages,
    onFinish: ({ messages }) => save(messages),
  });
}

test("the budget holds anew at each step, and the saved history has only references", async (t) => {
  const steps = [
    { tool: "view_pages", input: { upload: "report.pdf", pages: "9" } },
    { tool: "view_pages", input: { upload: "report.pdf", pages: "2" } },
  ];
  const { session, claude, requests } = await setUp(t, {
    limits: { requestBudgetBytes: REPORT.length + 10 },
    answer: (_, step) => steps[step] ?? "Done.",
  });
  const saved = latch();
  await (await respond(session, claude, attached(), saved.open)).text();

  const places = requests.map((request) => filesIn(request).map(({ place }) => place));
  assert.deepEqual(places, [["user"], ["user"], ["tool_result"]]);
  const [refusal] = requests[1].messages.at(-1).content;
  assert.deepEqual([refusal.is_error, refusal.content], [true, "report.pdf has only 2 pages."]);
  const [question, answer] = await saved;
  const { shown } = answer.parts.findLast(({ output }) => output).output;
  assert.deepEqual(shown, {
    url: `${question.parts[0].url}?pages=2&view=pictures`,
    mediaType: "application/pdf",
  });
});

test("ingest stores a file once, and leaves all else as it is", async (t) => {
  const { session } = await setUp(t);
  const metadata = { at: new Date(0) };
  const messages = [{ ...attached()[0], metadata }, userMessage("second", "No file.")];
  const ingested = await ingest(session, messages);
  assert.deepEqual(await ingest(session, messages), ingested);
  assert.deepEqual(await ingest(session, ingested), ingested);
  const [{ uploadId, usedInMessageId }, ...others] = await session.uploads.list();
  assert.deepEqual(
    [ingested[0].parts[0].url, usedInMessageId, others],
    [`satchel:${uploadId}`, "first", []],
  );
  assert.equal(ingested[0].metadata, metadata);
  assert.equal(ingested[1], messages[1]);
  assert.match(messages[0].parts[0].url, /^data:/);
});

test("the model is told of an upload that failed, is gone or takes too long", async (t) => {
  const done = latch();
  const slow = { name: "slow", mimeTypes: ["text/csv"], process: () => done };
  const { ask } = await setUp(t, { preprocessors: [slow, ...builtins()] });
  const words = async (...call) => JSON.stringify((await ask(...call)).messages);
  assert.match(
    await words(attached("%PDF-1.7 cut off")),
    /unavailable: report.pdf - Processing it failed/,
  );
  const gone = {
    type: "file",
    filename: "old.pdf",
    mediaType: "application/pdf",
    url: "satchel:gone",
  };
  assert.match(await words([userMessage("gone", "Look.", gone)]), /unavailable: old.pdf/);

  const table = [userMessage("slow", "Look.", inlinePart("a.csv", "text/csv", "a,b\n1,2\n"))];
  assert.match(await words(table, { limits: { uploadWaitMs: 50 } }), /still being processed/);
  await assert.rejects(
    ask(table, { abortSignal: AbortSignal.timeout(50) }),
    ({ code, name }) => code === "cancelled" || name === "TimeoutError",
  );
  const waiting = words(table);
  setTimeout(done.open, 100, { markdown: "At long last." });
  assert.match(await waiting, /At long last/);
});

test("a model that is not known gets text, unless its provider is named", async (t) => {
  const { ask, settings } = await setUp(t);
  const model = createOpenAI({ ...settings, name: "workersai" }).chat("some-model");
  const reports = [];
  const request = await ask(attached(), { model, onReport: (files) => reports.push(...files) });
  assert.deepEqual([filesIn(request), reports.map(({ outcome }) => outcome)], [[], ["text"]]);
  assert.match(JSON.stringify(request), /Costs fell in autumn/);
  assert.deepEqual(
    filesIn(await ask(attached(), { model, provider: "openai-chat" }))[0].bytes,
    REPORT,
  );
});

test("files that are not Satchel's pass through unharmed", async (t) => {
  const { session, claude, requests } = await setUp(t);
  const [message] = await convertToModelMessages(await ingest(session, attached()));
  const url = new URL("https://pictures.invalid/cat.png");
  message.content.push({ type: "file", mediaType: "image/png", data: { type: "url", url } });
  message.content.push({ type: "file", mediaType: "image/png", data: new Uint8Array(png()) });
  let prompt;
  const watch = {
    transformParams({ params }) {
      prompt = params.prompt;
      return params;
    },
  };
  const model = wrapLanguageModel({
    model: claude,
    middleware: [satchelMiddleware(session), watch],
  });
  await generateText({ model, messages: [message] });
  assert.ok(prompt[0].content.at(-2).data.url instanceof URL);
  assert.deepEqual(requests[0].messages[0].content.at(-2).source, { type: "url", url: url.href });
  assert.deepEqual(
    filesIn(requests[0]).map(({ bytes }) => bytes),
    [REPORT, png()],
  );
});

test("an older SDK is refused by name", async (t) => {
  const { transformParams } = satchelMiddleware((await setUp(t)).session);
  const call = { params: { prompt: [] }, model: { specificationVersion: "v3" } };
  await assert.rejects(transformParams(call), { code: "unsupported", message: /version 7/ });
});
