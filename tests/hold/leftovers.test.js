// What a host keeps of a session that is gone, or that never was.
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "node:test";
import { Client, expect, form } from "../conformance/support/client.js";
import { startFor } from "./support/hosts.js";

test("a Durable Object has storage only while its session has uploads", async (t) => {
  const host = await startFor(t, "workerd");
  const session = new Client(host);
  const usage = () => host.call("object", session.id, "usage");
  const stranger = { headers: { stranger: "yes" }, body: form("a.txt", "Hello") };
  await expect(403, session.send("POST", "/upload", stranger));
  await expect(404, session.send("GET", "/nothing"));
  assert.deepEqual(await session.list(), []);
  assert.deepEqual(await usage(), { tables: 0, alarm: null });

  for (const text of ["First life", "Second life"]) {
    assert.equal((await session.upload("a.txt", text)).extractedContent.trim(), text);
    assert.ok((await usage()).tables > 0);
    await expect(204, session.send("DELETE", ""));
    assert.deepEqual(await usage(), { tables: 0, alarm: null });
  }
});

for (const name of ["serve", "node"]) {
  test(`${name} keeps ids that differ in case apart, on any file system`, async (t) => {
    const host = await startFor(t, name);
    const sessions = ["Chat", "chat", "CHAT"].map((id) => new Client(host, id));
    const uploads = await Promise.all(sessions.map((it) => it.upload("a.txt", it.id)));
    const folders = uploads.map(({ basePath }) => dirname(basePath).toLowerCase());
    assert.equal(new Set(folders).size, 3);
    await host.stop();
    await host.start();
    await expect(204, sessions[0].send("DELETE", ""));
    for (const index of [1, 2]) {
      const [session, { uploadId }] = [sessions[index], uploads[index]];
      assert.equal(`${await session.download(uploadId, "a.txt")}`, session.id);
    }
  });
}
