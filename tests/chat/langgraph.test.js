// The real ag-ui-langgraph repeats its input in raw events, in state and in snapshots.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { HttpAgent } from "@ag-ui/client";
import { createSatchel, memoryStores } from "satchel-wasm";
import { satchelMiddleware } from "satchel-wasm/ag-ui";
import { pdf, png } from "../js/support/fixtures.js";
import { json, ROOT } from "../js/support/helpers.js";
import { docx } from "./support/fixtures.js";

const CONTENTS = /iVBORw0|JVBERi0|The meeting moved/;

async function setUp(t) {
  const python = join(ROOT, ".toolchain/langgraph/bin/python");
  const endpoint = spawn(python, [join(import.meta.dirname, "langgraph/endpoint.py")], {
    env: { ...process.env, LANGSMITH_TRACING: "false" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.after(() => endpoint.kill());
  await once(endpoint, "spawn");
  const [port] = await once(endpoint.stdout, "data");
  const satchel = createSatchel(memoryStores());
  t.after(() => satchel.close());
  const [session, content] = [satchel.session("s"), [{ type: "text", text: "Look." }]];
  for (const [type, name, bytes] of [
    ["document", "notes.docx", docx("The meeting moved.")],
    ["document", "report.pdf", pdf("Sales rose.")],
    ["image", "picture.png", png()],
  ]) {
    const { uploadId } = await session.uploads.add(new File([bytes], name));
    content.push({ type, source: { type: "url", value: `satchel:${uploadId}` } });
  }
  return {
    url: `http://127.0.0.1:${Number(port)}/`,
    session,
    question: { id: "m1", role: "user", content },
  };
}

test("no event and no state holds a file's contents, and none is sent after a purge", async (t) => {
  const { url, session, question } = await setUp(t);
  const [events, sent] = [[], []];
  const watching = (target, init) => sent.push(init.body) && fetch(target, init);
  const agent = new HttpAgent({ url, threadId: "thread", fetch: watching });
  agent.use(satchelMiddleware(session));
  const run = async (message) => {
    agent.addMessage(structuredClone(message));
    await agent.runAgent({}, { onEvent: ({ event }) => void events.push(event) });
    assert.doesNotMatch(JSON.stringify([events, agent.state, agent.messages]), CONTENTS);
    assert.deepEqual([agent.messages[0], agent.messages.at(-1).content], [question, "Seen."]);
  };
  await run(question);
  const prompts = JSON.stringify(await (await fetch(`${url}prompts`)).json());
  assert.equal(prompts.match(new RegExp(CONTENTS, "g")).length, 3);
  assert.deepEqual(agent.state.messages[0].content, question.content);
  for (const type of ["RAW", "STATE_SNAPSHOT"]) assert.ok(events.some((it) => it.type === type));

  await run({ id: "m2", role: "user", content: "Again." });
  for (const upload of await session.uploads.list()) await session.uploads.purge(upload);
  await run({ id: "m3", role: "user", content: "And now?" });
  assert.deepEqual(
    sent.map((body) => CONTENTS.test(body)),
    [true, true, false],
  );
});

test("nor does the stream that restoreStream passes on", async (t) => {
  const { url, session, question } = await setUp(t);
  const input = {
    threadId: "t",
    runId: "r",
    state: {},
    tools: [],
    context: [],
    forwardedProps: {},
  };
  const run = await session.inlineRun({ ...input, messages: [question] });
  const [raw, copy] = (await fetch(url, json(run.input))).body.tee();
  const texts = [raw, run.restoreStream(copy)].map((stream) => new Response(stream).text());
  const [before, after] = await Promise.all(texts);
  assert.match(before, CONTENTS);
  assert.doesNotMatch(after, CONTENTS);
  assert.equal(after.split("\n\n").length, before.split("\n\n").length);
});
