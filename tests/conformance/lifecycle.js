import assert from "node:assert/strict";
import { longText } from "../js/support/fixtures.js";
import { expect, expectError, form } from "./support/client.js";
import { check } from "./support/suite.js";

const ids = (uploads) => uploads.map(({ uploadId }) => uploadId);

check(
  "the list is oldest first, comes in pages, and can leave used uploads out",
  async (session) => {
    const all = [];
    for (const name of ["a.txt", "b.txt", "c.txt"])
      all.push((await session.upload(name, name)).uploadId);
    await expect(204, session.post("/uploads/used", { uploadIds: [all[1]], messageId: "m" }));
    assert.equal((await session.get(all[1])).usedInMessageId, "m");
    assert.deepEqual(ids(await session.list()), all);
    assert.deepEqual(ids(await session.list("?pending=true")), [all[0], all[2]]);
    const { uploads, next } = await expect(200, session.send("GET", "/uploads?limit=2"));
    assert.deepEqual(ids([...uploads, ...(await session.list(`?after=${next}`))]), all);
  },
);

check("long content is a preview and a path", async (session) => {
  const { uploadId, extractedContent } = await session.upload("long.md", longText(1));
  assert.ok(extractedContent.length < 24 << 10);
  assert.match(extractedContent, /All of it is in content\.md/);
  assert.match(`${await session.download(uploadId, "content.md")}`, /THE END\s*$/);
});

check("deleting leaves a record, and can be repeated", async (session) => {
  const { uploadId } = await session.upload("a.txt", "words");
  await expect(204, session.send("DELETE", `/uploads/${uploadId}`));
  await expect(204, session.send("DELETE", `/uploads/${uploadId}`));
  const { status, extractedContent } = await session.get(uploadId);
  assert.deepEqual([status, extractedContent], ["deleted", undefined]);
  await expectError(404, "not_found", session.send("GET", `/uploads/${uploadId}/a.txt`));
  assert.deepEqual(await session.list(), []);
});

check("an upload can be deleted while it is being processed", async (session) => {
  const uploadId = await session.queue("long.txt", longText(4));
  await expect(204, session.send("DELETE", `/uploads/${uploadId}`));
  await session.upload("later.txt", "words");
  assert.equal((await session.get(uploadId)).status, "deleted");
});

check("a used upload can only be purged", async (session) => {
  const { uploadId } = await session.upload("a.txt", "words", { messageId: "m" });
  await expectError(409, "conflict", session.send("DELETE", `/uploads/${uploadId}`));
  await expect(204, session.send("DELETE", `/uploads/${uploadId}?purge=true`));
  await expectError(404, "not_found", session.send("GET", `/uploads/${uploadId}`));
});

check("a closed session takes no upload until it is opened", async (session) => {
  const uploadId = await session.queue("long.txt", longText(4));
  await expect(204, session.send("POST", "/close"));
  await expectError(409, "conflict", session.send("POST", "/upload", { body: form("a.txt", "a") }));
  assert.equal((await session.list()).length, 1);
  await expect(204, session.send("POST", "/open"));
  assert.equal((await session.settled(uploadId)).status, "ready");
});

check("a deleted session's uploads and blobs are gone", async (session) => {
  const { uploadId, source } = await session.store("a.txt", "abc", { messageId: "m" });
  await expect(204, session.send("DELETE", ""));
  await expectError(404, "not_found", session.send("GET", `/uploads/${uploadId}`));
  const file = { filename: "a.txt", size: 3, blobRef: source.blobRef };
  await expectError(404, "not_found", session.post("/uploads/stored", file));
});

check("one session never sees another's uploads", async (session, other) => {
  const { uploadId } = await session.store("a.txt", "private");
  for (const [method, path] of [
    ["GET", `/uploads/${uploadId}`],
    ["GET", `/uploads/${uploadId}/a.txt`],
    ["GET", `/attachments?uploadIds=${uploadId}`],
    ["GET", `/upload-parts/${uploadId}`],
    ["POST", `/uploads/${uploadId}/reprocess`],
    ["DELETE", `/uploads/${uploadId}?purge=true`],
  ]) {
    await expectError(404, "not_found", other.send(method, path));
  }
  assert.deepEqual(await other.list(), []);
  await expect(204, other.send("DELETE", ""));
  assert.equal(`${await session.download(uploadId, "a.txt")}`, "private");
});
