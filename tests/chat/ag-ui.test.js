import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { HttpAgent } from "@ag-ui/client";
import { createSatchel, memoryStores } from "satchel-wasm";
import { satchelMiddleware } from "satchel-wasm/ag-ui";
import { png } from "../js/support/fixtures.js";
import { listen } from "../js/support/helpers.js";
import { docx } from "./support/fixtures.js";
import { eventStream } from "./support/provider.js";

/** An endpoint that echoes its input, answers, and ends with a snapshot of all that it got. */
async function setUp(t) {
  const inputs = [];
  const { url, close } = await listen(async (request, response) => {
    const input = await json(request);
    const { threadId, runId } = input;
    const answer = { id: `answer-${inputs.push(input)}`, role: "assistant", content: "Seen." };
    response.setHeader("content-type", "text/event-stream");
    response.end(
      eventStream([
        { type: "RUN_STARTED", threadId, runId, input },
        { type: "TEXT_MESSAGE_CHUNK", messageId: answer.id, role: "assistant", delta: "Seen." },
        { type: "MESSAGES_SNAPSHOT", messages: [...input.messages, answer] },
        { type: "RUN_FINISHED", threadId, runId },
      ]),
    );
  });
  const satchel = createSatchel(memoryStores());
  t.after(close);
  t.after(() => satchel.close());
  return { url, inputs, satchel };
}

const reference = (type, { uploadId }) => ({
  type,
  source: { type: "url", value: `satchel:${uploadId}` },
});

test("the endpoint gets the contents, and the client keeps the references", async (t) => {
  const { url, inputs, satchel } = await setUp(t);
  const { uploads } = satchel.session("thread");
  const notes = await uploads.add(new File([docx("The meeting moved.")], "notes.docx"));
  const picture = await uploads.add(new File([png()], "picture.png"));
  const content = [
    { type: "text", text: "Look." },
    reference("document", notes),
    reference("image", picture),
  ];
  const question = { id: "first", role: "user", content };

  const agent = new HttpAgent({ url, threadId: "thread" });
  agent.use(satchelMiddleware(({ threadId }) => satchel.session(threadId)));
  agent.addMessage(structuredClone(question));
  const events = [];
  await agent.runAgent({}, { onEvent: ({ event }) => void events.push(event) });
  assert.deepEqual(agent.messages, [
    question,
    { id: "answer-1", role: "assistant", content: "Seen." },
  ]);
  agent.addMessage({ id: "second", role: "user", content: "Again." });
  await agent.runAgent();

  assert.equal(inputs.length, 2);
  for (const { messages } of inputs) {
    assert.match(JSON.stringify(messages[0].content[1]), /The meeting moved/);
    const { type, value } = messages[0].content.at(-1).source;
    assert.deepEqual([type, Buffer.from(value, "base64")], ["data", png()]);
  }
  assert.deepEqual([agent.messages[0], agent.messages.length], [question, 4]);
  assert.deepEqual([events[0].input.messages, events.at(-1).type], [[question], "RUN_FINISHED"]);
  assert.doesNotMatch(JSON.stringify(events), /iVBOR|The meeting moved/);
});

test("a missing file fails the run that asks about it, and is only reported later", async (t) => {
  const { url, inputs, satchel } = await setUp(t);
  t.mock.method(console, "error", () => {});
  const reports = [];
  const agent = new HttpAgent({ url });
  agent.use(
    satchelMiddleware(satchel.session("s"), { onReport: (files) => reports.push(...files) }),
  );
  agent.addMessage({
    id: "first",
    role: "user",
    content: [reference("image", { uploadId: "gone" })],
  });
  await assert.rejects(agent.runAgent(), { name: "SatchelError", message: /gone/ });
  assert.deepEqual(inputs, []);

  agent.addMessage({ id: "second", role: "user", content: "Never mind." });
  await agent.runAgent();
  assert.deepEqual(
    reports.map(({ outcome }) => outcome),
    ["unavailable"],
  );
});
