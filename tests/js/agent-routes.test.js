// What the conformance suite cannot see of the routes for an agent: the host's say.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createSatchel, memoryStores } from "satchel-wasm";
import { expect, expectError } from "../conformance/support/client.js";
import { json } from "./support/helpers.js";

function host(options) {
  const satchel = createSatchel({ ...memoryStores(), authorize: () => true, ...options });
  const send = (path, init) =>
    satchel.fetch(new Request(`http://localhost/sessions/s${path}`, init));
  return { send, session: satchel.session("s") };
}

test("authorize can tell them from the routes for uploads", async () => {
  const asked = [];
  const { send } = host({
    authorize: (_, { action, agent }) => asked.push([action, agent]) && !agent,
  });
  await expect(200, send("/uploads"));
  await expect(403, send("/tools"));
  for (const path of ["/tools/read_upload", "/tools/send_file", "/for-model"])
    await expect(403, send(path, json({})));
  assert.deepEqual(asked, [
    ["read", undefined],
    ["read", true],
    ["read", true],
    ["write", true],
    ["write", true],
  ]);
});

test("a client cannot widen the host's choice of tools", async () => {
  const { send } = host({ tools: ["list_uploads"] });
  const { tools } = await expect(200, send("/tools?tools=send_file"));
  assert.deepEqual(
    tools.map(({ name }) => name),
    ["list_uploads"],
  );
  const { text } = await expect(200, send("/tools/send_file?tools=send_file", json({ path: "a" })));
  assert.match(text, /There is no tool/);
});

test("too long a history is refused, and none stays in the workspace", async () => {
  const { send, session } = host({ limits: { maxHistoryBytes: 1 << 20 } });
  const post = (bytes) =>
    send("/for-model?provider=anthropic", json([{ role: "user", content: "x".repeat(bytes) }]));
  await expect(200, post(1 << 19));
  assert.equal((await expectError(400, "validation_error", post(1 << 20))).code, "too-large");
  assert.deepEqual(await session.files.list(""), []);
});
