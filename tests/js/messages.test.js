import assert from "node:assert/strict";
import { json as readJson } from "node:stream/consumers";
import { test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { createSatchel, memoryStores, runtimeStats } from "satchel-wasm";
import { dataUrl, noise, pdf, png } from "./support/fixtures.js";
import { listen } from "./support/helpers.js";

const REPORT = pdf("Revenue rose in the north.");
const PICTURE = png();

const newSession = () => createSatchel(memoryStores()).session("s");

/** A history of a PDF, a picture and a table, and a stand-in for the provider that keeps what it gets. */
async function ask(t, provider) {
  const session = newSession();
  const { uploadId } = await session.uploads.add(new File(["city,sales\nOslo,12\n"], "sales.csv"));
  const references = [
    await session.documents.store(new File([REPORT], "report.pdf")),
    await session.documents.store(PICTURE),
    { type: "upload", uploadId },
  ];
  const history = [await session.userMessage("Sum it up.", references, { provider })];
  assert.ok(JSON.stringify(history).length < 700);
  const requests = [];
  const server = await listen(async (request, response) => {
    requests.push({ path: request.url, body: await readJson(request) });
    response.writeHead(200, { "content-type": "application/json" }).end("{}");
  });
  t.after(server.close);
  const client = { baseURL: server.url, apiKey: "none", maxRetries: 0 };
  return { messages: await session.forModel(history, { provider }), client, requests };
}

const partOf = (content, type) => content.find((part) => part.type === type);

test("Anthropic's SDK sends what forModel made", async (t) => {
  const { messages, client, requests } = await ask(t, "anthropic");
  await new Anthropic(client).messages.create({ model: "any", max_tokens: 9, messages });
  const [{ path, body }] = requests;
  const { content } = body.messages[0];
  assert.equal(path, "/v1/messages");
  assert.deepEqual(partOf(content, "document").source, {
    type: "base64",
    media_type: "application/pdf",
    data: REPORT.toString("base64"),
  });
  assert.deepEqual(partOf(content, "image").source, {
    type: "base64",
    media_type: "image/png",
    data: PICTURE.toString("base64"),
  });
  assert.match(JSON.stringify(content), /Oslo.*Sum it up/);
});

test("OpenAI's SDK sends what forModel made for Chat Completions", async (t) => {
  const { messages, client, requests } = await ask(t, "openai-chat");
  await new OpenAI(client).chat.completions.create({ model: "any", messages });
  const { content } = requests[0].body.messages[0];
  assert.deepEqual(partOf(content, "file").file, {
    filename: "report.pdf",
    file_data: dataUrl("application/pdf", REPORT),
  });
  assert.equal(partOf(content, "image_url").image_url.url, dataUrl("image/png", PICTURE));
  assert.match(JSON.stringify(content), /Oslo.*Sum it up/);
});

test("OpenAI's SDK sends what forModel made for Responses", async (t) => {
  const { messages, client, requests } = await ask(t, "openai-responses");
  await new OpenAI(client).responses.create({ model: "any", input: messages });
  const { content } = requests[0].body.input[0];
  assert.equal(partOf(content, "input_file").file_data, dataUrl("application/pdf", REPORT));
  assert.equal(partOf(content, "input_image").image_url, dataUrl("image/png", PICTURE));
  assert.equal(content.at(-2).type, "input_text");
  assert.match(content.at(-2).text, /Oslo/);
});

test("forModelStream gives the same JSON, and a cancelled one frees its instance", async () => {
  const session = newSession();
  const long = pdf({ lines: [noise(1 << 20).toString("hex")] });
  const history = [{ role: "user", content: [await session.documents.store(long)] }];
  const reports = [];
  const options = { provider: "anthropic", onReport: (files) => reports.push(...files) };
  assert.deepEqual(
    await new Response(session.forModelStream(history, options)).json(),
    await session.forModel(history, options),
  );
  assert.deepEqual([reports[0].outcome, reports[0].bytes], ["file", long.length]);

  const before = runtimeStats().filesInstances;
  for (let round = 0; round < 8; round++) {
    const reader = session.forModelStream(history, options).getReader();
    await reader.read();
    await reader.cancel();
    await session.forModel([], options);
  }
  assert.ok(runtimeStats().filesInstances <= before + 1);
  await assert.rejects(session.forModelStream(history, { provider: "none" }).getReader().read(), {
    code: "invalid-argument",
  });
});

test("inline files leave messages, as bytes or as data URLs", async () => {
  const session = newSession();
  const inline = { type: "document", document: { mediaType: "application/pdf", data: REPORT } };
  const stored = await session.documents.storeMessages([{ role: "user", content: [inline] }]);
  assert.ok(JSON.stringify(stored).length < 300);
  const [{ content }] = await session.forModel(stored, { provider: "anthropic", format: "ai-sdk" });
  assert.equal(content[0].data, REPORT.toString("base64"));

  const part = {
    type: "file",
    mediaType: "application/pdf",
    filename: "report.pdf",
    url: dataUrl("application/pdf", REPORT),
  };
  const { messages, uploadIds } = await session.ingest([{ id: "m1", role: "user", parts: [part] }]);
  assert.equal(messages[0].parts[0].url, `satchel:${uploadIds[0]}`);
  assert.equal((await session.uploads.process(uploadIds[0])).usedInMessageId, "m1");
});

test("bytes of any kind become base64 in any place, and a cycle is refused", async (t) => {
  const { documents } = newSession();
  const toJSON = t.mock.method(Buffer.prototype, "toJSON");
  const kinds = [Buffer.from("abc"), Uint8Array.of(97, 98, 99), Uint8Array.of(97, 98, 99).buffer];
  const extra = { kinds, nested: { bytes: kinds[0], at: new Date(0) } };
  assert.deepEqual((await documents.storeMessages({ role: "user", content: "", extra })).extra, {
    kinds: ["YWJj", "YWJj", "YWJj"],
    nested: { bytes: "YWJj", at: "1970-01-01T00:00:00.000Z" },
  });
  assert.equal(toJSON.mock.callCount(), 0, "it would make a number of each byte");
  extra.nested.self = extra.nested;
  await assert.rejects(documents.storeMessages(extra), {
    code: "invalid-argument",
    message: /circular/,
  });
});

test("tools read an upload and send a file as a link", async () => {
  const session = newSession();
  const { uploadId } = await session.uploads.add(new File([REPORT], "report.pdf"));
  const definitions = await session.tools.definitions();
  assert.equal(definitions.find(({ name }) => name === "read_upload").inputSchema.type, "object");
  assert.match(
    (await session.tools.call("read_upload", { upload: uploadId })).text,
    /Revenue rose/,
  );
  assert.equal((await session.tools.call("read_upload", { upload: "none" })).isError, true);

  await session.files.write("out/summary.md", "# Summary");
  const { sent } = await session.tools.call(
    "send_file",
    { path: "out/summary.md" },
    { baseUrl: "/api" },
  );
  assert.equal(sent.url, `/api/sessions/s/uploads/${sent.uploadId}/summary.md`);
});

test("a turn takes files in, and parallel send_file calls all go out", async () => {
  const session = newSession();
  const turn = await session.beginTurn({
    action: "send_message",
    message: "Look.",
    images: [{ url: dataUrl("image/png", PICTURE) }, 7],
    files: [{ name: "in.txt", url: dataUrl("text/plain", "came in") }],
  });
  assert.deepEqual(
    turn.dropped.map(({ field }) => field),
    ["images[1]"],
  );
  assert.equal(await (await session.files.open(turn.files[0].path)).text(), "came in");
  assert.ok(
    JSON.stringify(await session.forModel([turn.message], { provider: "openai-chat" })).includes(
      PICTURE.toString("base64"),
    ),
  );

  await Promise.all(["a.txt", "b.txt"].map((path) => session.files.write(path, path)));
  await Promise.all(["a.txt", "b.txt"].map((path) => turn.callTool("send_file", { path })));
  const response = { type: "eventual_response", data: { data: { messageId: "m" } } };
  const { files } = (await turn.finish(response)).data.data.directive;
  assert.deepEqual(await Promise.all(files.map(async ({ url }) => (await fetch(url)).text())), [
    "a.txt",
    "b.txt",
  ]);
  assert.deepEqual(await turn.finish(response), response);
});

test("an AG-UI run gets the contents, and its snapshots the references", async () => {
  const session = newSession();
  const { uploadId } = await session.uploads.add(PICTURE, { filename: "chart.png" });
  const message = {
    id: "m1",
    role: "user",
    content: [{ type: "image", source: { type: "url", value: `/api/attachments/${uploadId}` } }],
  };
  const run = await session.inlineRun({ threadId: "t", runId: "r", messages: [message] });
  assert.equal(run.input.messages[0].content[0].source.type, "data");

  const snapshot = { type: "MESSAGES_SNAPSHOT", messages: run.input.messages };
  assert.deepEqual((await run.restoreEvent(snapshot)).messages, [message]);
  // The stream stays open, so the event must come out without waiting for more.
  const events = new ReadableStream({
    start: (controller) => controller.enqueue(Buffer.from(`data: ${JSON.stringify(snapshot)}\n\n`)),
  });
  let text = "";
  for await (const chunk of run.restoreStream(events)) {
    text += Buffer.from(chunk);
    if (text.endsWith("\n\n")) break;
  }
  assert.deepEqual(JSON.parse(text.slice("data: ".length)).messages, [message]);
});
