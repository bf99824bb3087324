import assert from "node:assert/strict";
import { openAsBlob, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { builtins, createSatchel, memoryStores } from "satchel-wasm";
import {
  deleteSession,
  downloadUrl,
  get,
  isNetworkFault,
  limits,
  list,
  processed,
  remove,
  reprocess,
  upload,
  uploadIdOf,
} from "satchel-wasm/client";
import { nodeHandler } from "satchel-wasm/node";
import { noise, pdf } from "../js/support/fixtures.js";
import { listen, ROOT, scratchFolder } from "../js/support/helpers.js";
import { lockedPdf } from "../js/support/locked-pdf.js";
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

test("the client bundles to under 4 KiB gzipped, with no WebAssembly", async () => {
  const stdin = { contents: 'export * from "satchel-wasm/client"', resolveDir: ROOT };
  const { outputFiles } = await build({
    stdin,
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  assert.ok(gzipSync(outputFiles[0].contents).length < 4 << 10);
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

test("a password unlocks an upload, a wrong one does not, and neither is in a URL", async (t) => {
  const { url, seen } = await setUp(t);
  const part = await upload(new File([lockedPdf("sesame", "Sales rose.")], "locked.pdf"), { url });
  assert.equal((await processed(part, { url })).error.code, "encrypted");
  assert.equal((await reprocess(part, { url, password: "barley" })).error.code, "encrypted");
  const { status, capabilities, artifacts } = await reprocess(part, { url, password: "sesame" });
  assert.deepEqual([status, capabilities], ["ready", { text: true }]);
  const { path } = artifacts.find(({ role }) => role === "content");
  const markdown = await get(`uploads/${uploadIdOf(part)}/${path}`, { url });
  assert.match(await markdown.text(), /Sales rose/);
  assert.doesNotMatch(seen.join(), /sesame|barley/);
});

test("reprocess waits for a run that is under way, and then runs with its own options", async (t) => {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const slow = {
    name: "slow",
    mimeTypes: ["application/pdf"],
    process: (_source, _type, { pages }) => released.then(() => ({ markdown: `Pages ${pages}` })),
  };
  const releaseAfterRefusal = (request, response) => {
    if (request.url.endsWith("/reprocess")) response.on("finish", release);
  };
  const { url, seen, uploads } = await setUp(t, releaseAfterRefusal, { preprocessors: [slow] });
  const part = await upload(REPORT, { url });
  assert.equal((await reprocess(part, { url, pages: "2" })).status, "ready");
  assert.equal(seen.filter((line) => line.endsWith("/reprocess")).length, 2);
  assert.match((await uploads.get(uploadIdOf(part))).extractedContent, /Pages 2/);
});

test("list follows the cursor, and can leave out what messages have used", async (t) => {
  const { url, uploads } = await setUp(t);
  const parts = [];
  for (const name of "abcde") parts.push(await upload(new File([name], `${name}.txt`), { url }));
  await uploads.markUsed([uploadIdOf(parts[0])], "message");
  const inPairs = (address, init) => fetch(address.replace("limit=1000", "limit=2"), init);
  const listed = async (options) =>
    (await list({ url, fetch: inPairs, ...options })).map(({ part }) => part);
  assert.deepEqual(await listed(), parts);
  assert.deepEqual(await listed({ pending: true }), parts.slice(1));
});

test("deleteSession erases every upload, and fails while it cannot", async (t) => {
  let isDown = false;
  const { url } = await setUp(t, (_, response) => isDown && response.destroy());
  await upload(REPORT, { url });
  isDown = true;
  await assert.rejects(deleteSession({ url, retries: 0 }), isNetworkFault);
  isDown = false;
  assert.equal((await list({ url })).length, 1);
  await deleteSession({ url });
  assert.deepEqual(await list({ url }), []);
});

test("a caller hears of an outage and of its end, and can tell it from a refusal", async (t) => {
  const { url } = await setUp(t, (_, response, count) => count === 2 && response.destroy());
  const heard = [];
  const options = { url, retries: Infinity, onRetrying: (isRetrying) => heard.push(isRetrying) };
  await limits(options);
  assert.deepEqual(heard, []);
  await limits(options);
  assert.deepEqual(heard, [true, false]);
  const refusals = await Promise.all([
    get("uploads/none", options).catch((error) => error),
    limits({ url, signal: AbortSignal.abort() }).catch((error) => error),
  ]);
  assert.deepEqual(
    refusals.map(({ code }) => code),
    ["not-found", "cancelled"],
  );
  assert.deepEqual(refusals.map(isNetworkFault), [false, false]);
});

test("a file that can no longer be read is no network fault to wait out", async (t) => {
  const path = join(scratchFolder(), "notes.txt");
  writeFileSync(path, "First");
  const file = await openAsBlob(path);
  const { url } = await setUp(t, (_, response) => response.destroy());
  const onRetrying = () => writeFileSync(path, "Changed on the disk");
  const send = (address, init) => fetch(address, { ...init, body: "" });
  await assert.rejects(upload(file, { url, retries: Infinity, onRetrying, fetch: send }), {
    code: "invalid-argument",
    message: /cannot be read/,
  });
});
