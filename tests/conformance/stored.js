import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { noise } from "../js/support/fixtures.js";
import { expect, expectError } from "./support/client.js";
import { check } from "./support/suite.js";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

check("parts come in any order, at once and again", async (session) => {
  const bytes = noise((10 << 20) + 5);
  const parts = await session.beginParts("big.xyz", bytes, { partSize: 1, sha256: sha256(bytes) });
  const path = `/upload-parts/${parts.uploadId}`;
  assert.deepEqual([parts.partSize, parts.partCount, parts.received], [5 << 20, 3, []]);
  await Promise.all([3, 1].map((number) => expect(204, session.putPart(parts, number, bytes))));
  await expect(204, session.putPart(parts, 3, bytes));
  assert.deepEqual((await expect(200, session.send("GET", path))).received, [1, 3]);
  await expectError(409, "conflict", session.send("POST", `${path}/complete`));
  assert.deepEqual(await session.list(), []);

  const upload = await session.finishParts(parts.uploadId, bytes);
  assert.deepEqual([upload.status, upload.source.kind], ["ready", "blob"]);
  await expect(202, session.send("POST", `${path}/complete`));
  assert.ok(bytes.equals(await session.download(upload.uploadId, "big.xyz")));
});

check("a part is never larger than a host can hold", async (session) => {
  const file = { filename: "a.xyz", size: 1 << 30, partSize: 1 << 30 };
  const { partSize, partCount } = await expect(201, session.post("/upload-parts", file));
  assert.deepEqual([partSize, partCount], [32 << 20, 32]);
});

check("a wrong part is refused, and an aborted upload is gone", async (session) => {
  const { uploadId } = await session.beginParts("a.txt", Buffer.from("abc"));
  const put = (number, body) =>
    session.send("PUT", `/upload-parts/${uploadId}/${number}`, { body });
  for (const [number, body] of [
    [1, "ab"],
    [1, "abcd"],
    [0, "abc"],
    [2, "abc"],
    ["x", "abc"],
  ]) {
    await expectError(400, "validation_error", put(number, body));
  }
  await expect(204, put(1, "abc"));
  await expect(204, session.send("DELETE", `/upload-parts/${uploadId}`));
  await expectError(404, "not_found", put(1, "abc"));
});

check("beginning again under the same key resumes", async (session) => {
  const file = { filename: "a.txt", size: 3 };
  const begin = () => expect(201, session.post("/upload-parts", file, { "idempotency-key": "k" }));
  const first = await begin();
  await expect(204, session.putPart(first, 1, Buffer.from("abc")));
  const second = await begin();
  assert.deepEqual([second.uploadId, second.received], [first.uploadId, [1]]);
});

check("a blob is registered, and held to its size and hash", async (session) => {
  const { blobRef } = (await session.store("a.txt", "Stored words")).source;
  const register = async (fields) => {
    const file = { filename: "b.txt", mimeType: "text/plain", size: 12, blobRef, ...fields };
    const answer = await expect(202, session.post("/uploads/stored", file));
    assert.equal(answer.status, "processing");
    return session.settled(answer.uploadId);
  };
  const sound = await register({ sha256: sha256("Stored words") });
  assert.match(sound.extractedContent, /Stored words/);
  assert.deepEqual(sound.source, { kind: "blob", blobRef, sha256: sha256("Stored words") });
  assert.match((await register({ size: 13 })).error, /size/);
  assert.match((await register({ sha256: sha256("Other") })).error, /sha256/);
});

check("a bad registration is refused", async (session, other) => {
  const { uploadId, source } = await session.store("a.txt", "abc");
  const file = { filename: "a.txt", mimeType: "text/plain", size: 3, blobRef: source.blobRef };
  for (const fields of [
    { filename: "" },
    { size: -1 },
    { size: 1.5 },
    { size: undefined },
    { size: 2 ** 30 + 1 },
    { sha256: "ABC" },
    { blobRef: "" },
    { blobRef: source.blobRef + "x".repeat(1024) },
  ]) {
    await expectError(
      400,
      "validation_error",
      session.post("/uploads/stored", { ...file, ...fields }),
    );
  }
  await expectError(400, "parse_error", session.send("POST", "/uploads/stored", { body: "{" }));
  await expectError(403, "forbidden", other.post("/uploads/stored", file));
  // Another spelling of a ref would be a holder that nobody counts.
  for (const separator of ["//", "/./", "\\"]) {
    const blobRef = source.blobRef.replace(/\/(?=[^/]*$)/, separator);
    await expectError(403, "forbidden", session.post("/uploads/stored", { ...file, blobRef }));
  }
  await expect(204, session.send("DELETE", `/uploads/${uploadId}`));
  await expectError(404, "not_found", session.post("/uploads/stored", file));
});

check("the attachment block says that the host keeps a stored original", async (session) => {
  const uploads = [await session.upload("a.md", "</attachment>"), await session.store("b.md", "B")];
  const ids = uploads.map(({ uploadId }) => uploadId);
  const text = await (await session.send("GET", `/attachments?uploadIds=${ids}`)).text();
  const [local, stored, ...rest] = text.split("</attachment>");
  assert.deepEqual(rest, [""]);
  assert.ok(
    local.startsWith(`<attachment uploadId="${ids[0]}" filename="a.md" type="text/markdown"`),
  );
  assert.doesNotMatch(local, /host/);
  assert.ok(stored.includes(`${uploads[1].basePath}/b.md is not a file in the session`));
});
