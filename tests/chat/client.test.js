import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { builtins, createSatchel, memoryStores } from "satchel-wasm";
import { downloadUrl, limits, processed, remove, upload } from "satchel-wasm/client";
import { nodeHandler } from "satchel-wasm/node";
import { noise, pdf } from "../js/support/fixtures.js";
import { listen, ROOT } from "../js/support/helpers.js";
import { startGateway } from "./support/gateway.js";

const REPORT = new File([pdf("Sales rose.", "Costs fell.")], "report.pdf");
const partSize = 1000;
const LARGE = noise(5 * partSize + 1);
const large = (bytes = LARGE) => new File([bytes], "large.bin", { lastModified: 1 });

async function setUp(t, interfere = () => false, options = {}) {
  const settings = { limits: { minPartBytes: partSize }, authorize: () => true, ...options };
  const satchel = createSatchel({ ...memoryStores(), ...settings });
  const server = await listen(nodeHandler(satchel));
  t.after(server.close);
  t.after(() => satchel.close());
  const gateway = await startGateway(t, server.url, interfere);
  const url = `${gateway.url}/sessions/s`;
  const download = async (part) =>
    Buffer.from(await (await fetch(downloadUrl(part, { url }))).arrayBuffer());
  return { ...gateway, url, download, uploads: satchel.session("s").uploads };
}

/** The sample of docs/ai-sdk.md. */
async function attach(file, url, signal, onProgress, sendMessage) {
  const part = await upload(file, { url, signal, onProgress });
  sendMessage({ text: "What is in this file?", files: [part] });
  const { status, error } = await processed(part, { url, signal, onProgress });
  const href = downloadUrl(part, { url });
  return { status, error, href };
}

test("a small file goes in one request, and becomes a part with its real type", async (t) => {
  const { url, seen, uploads } = await setUp(t);
  const [progress, sent] = [[], []];
  const { status, href } = await attach(
    REPORT,
    url,
    undefined,
    (it) => progress.push(it),
    (it) => sent.push(it),
  );
  const [{ uploadId }] = await uploads.list();
  assert.deepEqual(sent[0].files, [
    {
      type: "file",
      url: `satchel:${uploadId}`,
      mediaType: "application/pdf",
      filename: "report.pdf",
    },
  ]);
  assert.deepEqual([status, href], ["ready", `${url}/uploads/${uploadId}/report.pdf?original`]);
  assert.deepEqual(
    seen.filter((line) => !line.startsWith("GET")),
    ["POST /sessions/s/upload-async"],
  );
  assert.deepEqual(progress[1], { stage: "uploading", done: REPORT.size, total: REPORT.size });
  await remove(sent[0].files[0], { url });
  assert.deepEqual(await uploads.list(), []);
});

test("options reach the conversion on both ways, and any name downloads", async (t) => {
  const { url, uploads, download } = await setUp(t);
  for (const [filename, options] of [
    ["content.md", {}],
    ['a/"b" #1?%é.pdf', { partSize }],
    ["../x\\y é%22.pdf", {}],
  ]) {
    const part = await upload(REPORT, { url, filename, pages: "2", ...options });
    const { extractedContent } = await uploads.process(part.url.slice("satchel:".length));
    assert.deepEqual(extractedContent.match(/Sales|Costs/g), ["Costs"]);
    assert.deepEqual(await download(part), Buffer.from(await REPORT.arrayBuffer()), filename);
  }
});

test("a request whose answer is lost is sent again, and makes one upload", async (t) => {
  const { url, uploads } = await setUp(t, (request, response, count) => {
    if (request.method !== "POST") return false;
    if (count === 1) return response.writeHead(503, { "retry-after": "0" }).end();
    if (count === 2) request.on("end", () => response.destroy());
  });
  await Promise.all([upload(REPORT, { url }), upload(large(), { url, partSize })]);
  assert.deepEqual((await uploads.list()).map(({ filename }) => filename).sort(), [
    "large.bin",
    "report.pdf",
  ]);
});

test("a connection that stalls is given up, and the request is sent again", async (t) => {
  const { url, download } = await setUp(t, (request, response, count) => {
    if (request.headers.silent) return true;
    if (request.method !== "POST" || count > 1) return false;
    response.writeHead(202).write("{");
    return true;
  });
  const part = await upload(REPORT, { url, stallTimeoutMs: 2000 });
  assert.deepEqual(await download(part), Buffer.from(await REPORT.arrayBuffer()));
  const silent = { url, headers: { silent: "yes" }, stallTimeoutMs: 50, retries: 0 };
  await assert.rejects(processed(part, silent), { code: "timeout" });
});

test("a later call sends only the missing parts, unless the file has changed", async (t) => {
  let isDown = true;
  const { url, parts, download, uploads } = await setUp(
    t,
    (request, response) => isDown && request.url.endsWith("/6") && response.writeHead(502).end(),
  );
  await assert.rejects(upload(large(), { url, partSize, retries: 1 }), {
    code: "unavailable",
    status: 502,
  });
  isDown = false;
  const before = parts().length;
  const part = await upload(large(), { url, partSize });
  assert.deepEqual([parts().slice(before), await download(part)], [[6], LARGE]);

  const changed = Buffer.from(LARGE).reverse();
  assert.deepEqual(await download(await upload(large(changed), { url, partSize })), changed);
  assert.equal((await uploads.list()).length, 2);
});

test("a file that failed says why, and gets another try when it is attached again", async (t) => {
  let calls = 0;
  const flaky = {
    name: "flaky",
    mimeTypes: ["application/octet-stream"],
    process: () => (calls++ ? { markdown: "Read." } : Promise.reject(new Error("Not today."))),
  };
  const { url } = await setUp(t, undefined, { preprocessors: [flaky, ...builtins()] });
  const attempt = async () => processed(await upload(large(), { url, partSize }), { url });
  const { status, error } = await attempt();
  assert.deepEqual([status, error.code], ["failed", "crashed"]);
  assert.match(error.message, /Not today/);
  assert.equal((await attempt()).status, "ready");
});

test("a refusal is not tried again, and names its cause", async (t) => {
  const signIn = (request, response) => request.headers.visitor && response.end("<h1>Sign in</h1>");
  const { url, seen } = await setUp(t, signIn, { allowedTypes: ["image/*"] });
  await assert.rejects(upload(REPORT, { url }), {
    name: "SatchelError",
    status: 400,
    message: /application\/pdf/,
  });
  await assert.rejects(
    upload(REPORT, { url, headers: { visitor: "new" } }),
    /not as Satchel's routes/,
  );
  assert.equal(seen.length, 2);
  await assert.rejects(upload(REPORT, { url: "no URL" }), { code: "invalid-argument" });
  await assert.rejects(upload("text", { url }), { code: "invalid-argument" });
  await assert.rejects(processed({ url: "data:," }, { url }), { code: "invalid-argument" });
});

test("a signal ends an upload, while it is sent and while it waits to try again", async (t) => {
  const [sending, waiting] = [new AbortController(), new AbortController()];
  const { url, uploads } = await setUp(t, (request, response) => {
    if (request.method === "PUT") sending.abort();
    if (!request.url.endsWith("upload-async")) return false;
    setTimeout(() => waiting.abort(), 100);
    return response.writeHead(429, { "retry-after": "3600" }).end();
  });
  await assert.rejects(upload(large(), { url, partSize, signal: sending.signal }), {
    code: "cancelled",
  });
  await assert.rejects(upload(REPORT, { url, signal: waiting.signal }), { code: "cancelled" });
  assert.deepEqual(await uploads.list(), []);
});

test("the client bundles to under 3 KiB gzipped, with no WebAssembly", async () => {
  const stdin = { contents: 'export * from "satchel-wasm/client"', resolveDir: ROOT };
  const { outputFiles } = await build({
    stdin,
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  assert.ok(gzipSync(outputFiles[0].contents).length < 3 << 10);
  assert.doesNotMatch(outputFiles[0].text, /WebAssembly/);
});

test("a large file that is attached twice becomes two uploads, at once or later", async (t) => {
  const { url, download, uploads } = await setUp(t);
  const attachLarge = () => upload(large(), { url, partSize });
  const parts = [...(await Promise.all([attachLarge(), attachLarge()])), await attachLarge()];
  assert.equal(new Set(parts.map((part) => part.url)).size, 3);
  await remove(parts[0], { url });
  assert.equal((await uploads.list()).length, 2);
  for (const part of parts.slice(1)) assert.deepEqual(await download(part), Buffer.from(LARGE));
});

test("a page learns the limits, and why a file is past its session's quota", async (t) => {
  const settings = { limits: { maxSessionBytes: 4000 }, allowedTypes: ["text/*"] };
  const { url } = await setUp(t, undefined, settings);
  const server = await limits({ url });
  assert.deepEqual([server.limits.maxSessionBytes, server.allowedTypes], [4000, ["text/*"]]);
  await assert.rejects(upload(new File(["a".repeat(4001)], "a.txt"), { url }), {
    code: "limit-exceeded",
    message: /maxSessionBytes/,
  });
});
