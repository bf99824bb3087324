import assert from "node:assert/strict";
import { expectError } from "./support/client.js";
import { check } from "./support/suite.js";

const SVG = "image/svg+xml; charset=utf-8";
const pick = (response, ...names) => names.map((name) => response.headers.get(name));

check("a download names its file in both forms", async (session) => {
  const name = "naïve (1)'s 100%.txt";
  const { uploadId } = await session.upload(name, "Hello");
  const response = await session.send("GET", `/uploads/${uploadId}/${encodeURIComponent(name)}`);
  assert.deepEqual(pick(response, "content-type", "accept-ranges", "content-disposition"), [
    "text/plain; charset=utf-8",
    "bytes",
    `inline; filename="na_ve (1)'s 100%.txt"; filename*=UTF-8''na%C3%AFve%20%281%29%27s%20100%25.txt`,
  ]);
  assert.equal(await response.text(), "Hello");
});

check("no uploaded page or picture can run", async (session) => {
  const script = "<script>alert(1)</script>";
  const files = [
    ["a.html", `<!doctype html><html><body>Hi${script}</body></html>`, "application/octet-stream"],
    ["a.svg", `<svg xmlns="http://www.w3.org/2000/svg">${script}</svg>`, SVG],
    ["a.js", "alert(1);", "application/octet-stream"],
  ];
  for (const [name, content, type] of files) {
    const { uploadId } = await session.upload(name, content);
    const response = await session.send("GET", `/uploads/${uploadId}/${name}`);
    assert.deepEqual(
      pick(response, "content-type", "x-content-type-options", "content-security-policy"),
      [type, "nosniff", "default-src 'none'; sandbox"],
    );
    assert.match(response.headers.get("content-disposition"), /^attachment;/);
    assert.equal(await response.text(), content);
  }
});

check("ranges are served from local and stored files alike", async (session) => {
  const text = "0123456789";
  for (const upload of [await session.upload("a.txt", text), await session.store("a.txt", text)]) {
    const get = (headers) => session.send("GET", `/uploads/${upload.uploadId}/a.txt`, { headers });
    for (const [range, status, span, body] of [
      ["bytes=2-4", 206, "bytes 2-4/10", "234"],
      ["bytes=7-", 206, "bytes 7-9/10", "789"],
      ["bytes=-2", 206, "bytes 8-9/10", "89"],
      ["bytes=-99", 206, "bytes 0-9/10", text],
      ["bytes=8-99999999999999999999", 206, "bytes 8-9/10", "89"],
      ["bytes=10-", 416, "bytes */10"],
      ["bytes=-0", 416, "bytes */10"],
      ["bytes=4-2", 200, null, text],
      ["bytes=0-1,4-5", 200, null, text],
      ["lines=1-2", 200, null, text],
    ]) {
      const response = await get({ range });
      assert.deepEqual(
        [range, response.status, ...pick(response, "content-range")],
        [range, status, span],
      );
      const content = await response.text();
      if (body) assert.equal(content, body);
    }
  }
});

check("HEAD and conditional requests work", async (session) => {
  const { uploadId } = await session.upload("a.bin", Buffer.of(0, 1, 2, 3));
  const send = (method, headers) => session.send(method, `/uploads/${uploadId}/a.bin`, { headers });
  const [length, etag] = pick(await send("HEAD"), "content-length", "etag");
  assert.equal(length, "4");
  assert.equal((await send("GET", { range: "bytes=1-", "if-range": etag })).status, 206);
  assert.equal((await send("GET", { range: "bytes=1-", "if-range": '"old"' })).status, 200);
  for (const tags of [etag, `"old", W/${etag}`, "*"])
    assert.equal((await send("GET", { "if-none-match": tags })).status, 304, tags);
  for (const tags of [etag, `"old", ${etag}`, "*"])
    assert.equal((await send("GET", { "if-match": tags })).status, 200, tags);
  for (const tags of ['"old"', `W/${etag}`])
    await expectError(412, "precondition_failed", send("GET", { "if-match": tags }));
});

check("a text is served with the charset that it is in, or with none", async (session) => {
  for (const [bytes, type] of [
    [Buffer.from("Grüße"), "text/plain; charset=utf-8"],
    [Buffer.from("\ufeffGrüße", "utf16le"), "text/plain; charset=utf-16le"],
    [Buffer.from("Grüße", "latin1"), "text/plain"],
  ]) {
    const { uploadId } = await session.upload("a.txt", bytes);
    const response = await session.send("HEAD", `/uploads/${uploadId}/a.txt`);
    assert.equal(response.headers.get("content-type"), type);
  }
});

check("only the original and the artifacts can be fetched", async (session) => {
  const [secret, { uploadId }] = [
    await session.upload("a.md", "A"),
    await session.upload("b.md", "B"),
  ];
  const get = (path) => session.send("GET", `/uploads/${uploadId}/${path}`);
  assert.equal(
    (await get("content.md")).headers.get("content-type"),
    "text/markdown; charset=utf-8",
  );
  await expectError(404, "not_found", get("missing.txt"));
  await expectError(403, "forbidden", get(`..%2F${secret.uploadId}%2Fa.md`));
});
