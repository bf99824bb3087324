import assert from "node:assert/strict";
import { noise, pdf, tar } from "../js/support/fixtures.js";
import { Client, expect, expectError, form } from "./support/client.js";
import { check } from "./support/suite.js";

check("upload answers with the content", async (session) => {
  const body = form("notes.txt", "Hello, world");
  const answer = await expect(201, session.send("POST", "/upload", { body }));
  assert.match(answer.uploadId, /^[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab]/);
  assert.deepEqual(Object.keys(answer), ["uploadId", "status", "extractedContent"]);
  assert.equal(answer.status, "ready");
  assert.match(answer.extractedContent, /Hello, world/);
});

check("upload-async answers at once, and the upload gets ready by itself", async (session) => {
  const body = form("report.bin", pdf("First page", "Second page"));
  const { uploadId, ...rest } = await expect(202, session.send("POST", "/upload-async", { body }));
  assert.deepEqual(rest, { status: "processing" });
  const upload = await session.settled(uploadId);
  assert.equal(upload.status, "ready");
  assert.equal(upload.mimeType, "application/pdf");
  assert.deepEqual([upload.sessionId, upload.attempts, upload.pages], [session.id, 1, 2]);
  assert.deepEqual(upload.source, { kind: "file" });
  assert.deepEqual(upload.capabilities, { text: true, pagesProcessed: 2 });
  assert.match(upload.extractedContent, /<!-- page 2 -->\s+Second page/);
});

check("a file that fails is still created, and says why", async (session) => {
  const body = form("broken.pdf", "%PDF-1.7\nnothing follows");
  const answer = await expect(201, session.send("POST", "/upload", { body }));
  assert.deepEqual([answer.status, answer.errorCode], ["failed", "corrupt"]);
  assert.equal((await session.get(answer.uploadId)).error, answer.error);
});

check("an unknown type is kept as an asset, byte for byte", async (session) => {
  const bytes = noise(3_000_001);
  const upload = await session.upload("data.xyz", bytes);
  assert.deepEqual([upload.status, upload.size], ["ready", bytes.length]);
  assert.equal(upload.capabilities.assetOnly, true);
  assert.ok(bytes.equals(await session.download(upload.uploadId, "data.xyz")));
});

check("an archive's members become artifacts, and a bad one fails alone", async (session) => {
  const members = { "docs/a b.pdf": pdf("Inside"), "bad.pdf": "%PDF-1.7\nnothing follows" };
  const upload = await session.upload("bundle.tar", tar(members));
  assert.deepEqual([upload.status, upload.capabilities.truncated], ["ready", true]);
  assert.match(upload.extractedContent, /bad\.pdf.*not converted \(corrupt\)/);
  const text = upload.artifacts.find(({ role }) => role === "member-content");
  assert.match(`${await session.download(upload.uploadId, encodeURI(text.path))}`, /Inside/);
});

check("options come as form fields, and an upload can be processed anew", async (session) => {
  const { uploadId, extractedContent } = await session.upload("a.pdf", pdf("One", "Two"), {
    pages: "2",
  });
  assert.doesNotMatch(extractedContent, /One/);
  await expect(202, session.post(`/uploads/${uploadId}/reprocess`, { pages: "1" }));
  const again = await session.settled(uploadId);
  assert.match(again.extractedContent, /One/);
  assert.doesNotMatch(again.extractedContent, /Two/);
});

check("no name overwrites anything", async (session) => {
  for (const name of ["meta.json", "content.md", "../../x.txt", "CON", 'naïve "日本".txt']) {
    const upload = await session.upload(name, "my own words");
    assert.equal(upload.status, "ready");
    const path = upload.downloadUrl.split("/").pop();
    assert.equal(`${await session.download(upload.uploadId, path)}`, "my own words");
    assert.equal(
      `${await session.download(upload.uploadId, "content.md?original")}`,
      "my own words",
    );
  }
});

check("the same idempotency key gives the same upload, also at once", async (session) => {
  const send = (content) =>
    session.send("POST", "/upload-async", {
      body: form("a.txt", content),
      headers: { "idempotency-key": "k" },
    });
  const answers = await Promise.all([1, 2, 3, 4].map(() => expect(202, send("same"))));
  assert.equal(new Set(answers.map(({ uploadId }) => uploadId)).size, 1);
  await expectError(409, "conflict", send("other"));
  assert.equal((await session.list()).length, 1);
});

check("many uploads at once each get their own content", async (session) => {
  const texts = Array.from({ length: 12 }, (_, index) => `Text number ${index}.`);
  const uploads = await Promise.all(texts.map((text) => session.upload("a.md", text)));
  assert.deepEqual(
    uploads.map((upload) => [upload.extractedContent, upload.attempts]),
    texts.map((text) => [text, 1]),
  );
});

check("a refused request is a 400 and leaves nothing", async (session) => {
  const post = (body, headers) => session.send("POST", "/upload", { body, headers });
  const cutOff = '--b\r\ncontent-disposition: form-data; name="file"; filename="a"\r\n\r\nabc';
  const [noFile, twoFiles] = [new FormData(), form("a.txt", "a")];
  noFile.append("file", "only text");
  twoFiles.append("file", new Blob(["b"]), "b.txt");
  await expectError(400, "parse_error", post("not a form"));
  await expectError(
    400,
    "parse_error",
    post(cutOff, { "content-type": "multipart/form-data; boundary=b" }),
  );
  await expectError(400, "validation_error", post(noFile));
  await expectError(400, "validation_error", post(twoFiles));
  await expectError(400, "validation_error", post(form("a.txt", "a", { pages: "x" })));
  await expectError(400, "validation_error", session.send("GET", "/uploads/bad.id"));
  await expectError(
    400,
    "validation_error",
    new Client(session.host, "a.b").send("GET", "/uploads"),
  );
  assert.deepEqual(await session.list(), []);
});

check("an unknown route is a 404, and a wrong method a 405", async (session) => {
  await expectError(404, "not_found", session.send("GET", "/nothing"));
  const response = await session.send("PUT", "/upload");
  assert.equal(response.headers.get("allow"), "POST");
  await expectError(405, "method_not_allowed", response);
});

check("a client can ask for the limits", async (session) => {
  const { limits } = await expect(200, session.send("GET", "/limits"));
  const { maxFileBytes, maxSessionBytes } = limits;
  assert.ok(maxFileBytes > 0 && maxSessionBytes >= maxFileBytes, JSON.stringify(limits));
});
