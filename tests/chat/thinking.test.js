// The stand-in signs each thinking block with all that preceded it, and refuses a mismatch.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { createAnthropic } from "@ai-sdk/anthropic";
import {
  convertToModelMessages,
  isStepCount,
  readUIMessageStream,
  streamText,
  wrapLanguageModel,
} from "ai";
import { builtins, createSatchel, memoryStores } from "satchel-wasm";
import { ingest, satchelMiddleware, satchelTools } from "satchel-wasm/ai-sdk";
import { pdf } from "../js/support/fixtures.js";
import { latch, listen } from "../js/support/helpers.js";
import { inlinePart, userMessage } from "./support/fixtures.js";
import { eventStream } from "./support/provider.js";

const signatureOf = ({ system, tools, messages }, count) =>
  createHash("sha256")
    .update(JSON.stringify([system, tools, messages.slice(0, count)]))
    .digest("hex");

const thoughtsIn = ({ messages }) =>
  messages.flatMap(({ content }, index) =>
    content
      .filter(({ type }) => type === "thinking")
      .map(({ signature }) => ({ index, signature })),
  );

/** Thinks, and then looks at a page if it was asked to, or else answers. */
function answerTo(body) {
  const viewed = JSON.stringify(body.messages.at(-1)).match(/View (\S+)\./)?.[1];
  const block = (index, content_block, ...deltas) => [
    { type: "content_block_start", index, content_block },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
  const [usage, signature] = [{ input_tokens: 1, output_tokens: 1 }, signatureOf(body, Infinity)];
  const call = {
    type: "tool_use",
    id: `call_${body.messages.length}`,
    name: "view_pages",
    input: {},
  };
  return [
    { type: "message_start", message: { id: "message", role: "assistant", usage } },
    ...block(
      0,
      { type: "thinking", thinking: "" },
      { type: "thinking_delta", thinking: "Hm." },
      { type: "signature_delta", signature },
    ),
    ...(viewed
      ? block(1, call, {
          type: "input_json_delta",
          partial_json: JSON.stringify({ upload: viewed }),
        })
      : block(1, { type: "text", text: "" }, { type: "text_delta", text: "Seen." })),
    { type: "message_delta", delta: { stop_reason: viewed ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

async function setUp(t, modelId, options) {
  const requests = [];
  const server = await listen(async (request, response) => {
    const body = await json(request);
    requests.push(body);
    if (thoughtsIn(body).some(({ index, signature }) => signature !== signatureOf(body, index)))
      return response.writeHead(400).end("The block is bound to a different conversation.");
    response.setHeader("content-type", "text/event-stream");
    response.end(eventStream(answerTo(body)));
  });
  const satchel = createSatchel({ ...memoryStores(), ...options });
  t.after(server.close);
  t.after(() => satchel.close());
  const [session, history] = [satchel.session("s"), []];
  const tools = await satchelTools(session);
  const claude = createAnthropic({ baseURL: server.url, apiKey: "none" })(modelId);

  /** Returns how many thinking blocks its last request held. */
  async function turn(text, ...files) {
    history.push(...(await ingest(session, [userMessage(`m${history.length}`, text, ...files)])));
    const stream = streamText({
      model: wrapLanguageModel({ model: claude, middleware: satchelMiddleware(session) }),
      messages: await convertToModelMessages(history, { tools }),
      tools,
      stopWhen: isStepCount(3),
    }).toUIMessageStream();
    let answer;
    for await (answer of readUIMessageStream({ stream, terminateOnError: true }));
    assert.equal(answer.parts.at(-1).text, "Seen.");
    history.push(answer);
    return thoughtsIn(requests.at(-1)).length;
  }
  const changes = () =>
    requests.slice(1).filter((body, index) => {
      const before = requests[index];
      return signatureOf(body, before.messages.length) !== signatureOf(before, Infinity);
    }).length;
  return { session, requests, turn, changes };
}

function report(name, pages, linesAPage = 1) {
  const line = (page) =>
    `Sales of ${name} rose in the north on page ${page}, and costs fell in the south.`;
  const page = (_, index) => ({ lines: Array(linesAPage).fill(line(index + 1)) });
  return inlinePart(name, "application/pdf", pdf(...Array.from({ length: pages }, page)));
}

for (const [modelId, linesAPage] of [
  ["claude-opus-5-5", 40],
  ["claude-haiku-5-5", 40],
  ["claude-haiku-5-5", 1],
]) {
  test(`thirty turns each add ten pages of ${linesAPage} lines for ${modelId}`, async (t) => {
    const { requests, turn, changes } = await setUp(t, modelId);
    for (let number = 1; number <= 30; number++) {
      await turn("Sum it up.", report(`${number}.pdf`, 10, linesAPage));
      assert.equal(requests.at(-1).messages.at(-1).content[0].title, `${number}.pdf`);
    }
    t.diagnostic(`earlier content changed in ${changes()} turns`);
    assert.ok(changes() > 0 && changes() <= 10, `${changes()}`);
    assert.match(
      JSON.stringify(requests.at(-1).messages[0]),
      /1\.pdf.*read_upload|Sales of 1\.pdf/,
    );
  });
}

test("a second long PDF, and a look at its pages, leave the first readable", async (t) => {
  const { requests, turn } = await setUp(t, "claude-haiku-5-5");
  await turn("Read.", report("first.pdf", 50));
  await turn("Read.", report("second.pdf", 50));
  await turn("View second.pdf.");
  assert.equal(await turn("And?"), 1);
  assert.match(
    JSON.stringify(requests.at(-1).messages[0]),
    /first.pdf rose in the north on page 50/,
  );
});

test("turns succeed after a purge, a reprocess and a late upload", async (t) => {
  const done = latch();
  const slow = { name: "slow", mimeTypes: ["text/csv"], process: () => done };
  const options = { preprocessors: [slow, ...builtins()], limits: { uploadWaitMs: 50 } };
  const { session, requests, turn, changes } = await setUp(t, "claude-opus-5-5", options);
  const add = async (name) => {
    const upload = await session.uploads.add(new File([pdf(name, "Second page.")], name));
    return [
      upload,
      { type: "file", mediaType: "application/pdf", url: `satchel:${upload.uploadId}` },
    ];
  };
  const [[first, firstPart], [second, secondPart]] = [await add("a.pdf"), await add("b.pdf")];
  assert.deepEqual([await turn("Read.", firstPart), await turn("Read.", secondPart)], [0, 1]);
  await session.uploads.purge(second);
  assert.deepEqual([await turn("And?"), await turn("And?")], [1, 2]);

  assert.equal(await turn("Read.", inlinePart("late.csv", "text/csv", "a,b\n1,2\n")), 3);
  done.open({ markdown: "At long last." });
  await session.uploads.process((await session.uploads.list()).at(-1));
  assert.deepEqual([await turn("And?"), await turn("And?")], [3, 4]);
  assert.match(JSON.stringify(requests.at(-1)), /At long last/);

  await session.uploads.process(await session.uploads.reprocess(first, { pages: "1" }));
  assert.deepEqual([await turn("And?"), await turn("And?"), changes()], [0, 1, 3]);
});
