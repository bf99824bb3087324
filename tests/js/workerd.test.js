import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { convert } from "satchel-wasm";
import { longText, pdf } from "./support/fixtures.js";
import { form, json, until } from "./support/helpers.js";
import { bundle, startTestWorker, startWorkerd } from "./support/workerd.js";

const REPORT = pdf("Revenue rose in the north.", {
  lines: ["Costs fell in the south."],
  picture: true,
});

let worker;
before(async () => {
  worker = await startTestWorker({ bindings: { STALL: true } });
});
after(() => worker.close());

async function call(path, init) {
  const response = await fetch(worker.url + path, init);
  const text = await response.text();
  assert.ok(response.ok, `${path}: ${response.status} ${text}`);
  return text && JSON.parse(text);
}

const outcome = (path) =>
  until(() => call(path).then((upload) => upload.status !== "processing" && upload));

test("SQLite and R2 keep the stores' contract", async () => {
  assert.deepEqual(await call("/tenant/checkStores"), []);
});

test("twenty requests at once share one converter, and give what Node gives", async () => {
  const files = Array.from({ length: 20 }, (_, index) => pdf(`File number ${index}.`));
  await call("/bucket/report.pdf", { method: "PUT", body: REPORT });
  const answers = await Promise.all(
    files.map((body) => call("/convert/a.pdf", { method: "POST", body })),
  );
  for (const [index, { markdown }] of answers.entries())
    assert.equal(markdown, (await convert(files[index])).markdown);
  assert.equal((await call("/convert/report.pdf")).markdown, (await convert(REPORT)).markdown);
  const { suspension, converterInstances } = await call("/stats");
  assert.deepEqual(
    { suspension, converterInstances },
    { suspension: "jspi", converterInstances: 1 },
  );
});

test("twenty uploads to twenty objects of one isolate stay within its memory", async () => {
  const text = longText(1.5);
  const uploads = await Promise.all(
    Array.from({ length: 20 }, (_, index) =>
      call(`/sessions/many${index}/upload`, form(text, "a.txt")),
    ),
  );
  for (const { status } of uploads) assert.equal(status, "ready");
  const { converterInstances, peakMemoryBytes } = await call("/stats");
  assert.equal(converterInstances, 1);
  assert.ok(peakMemoryBytes < 64 << 20, `${peakMemoryBytes}`);
});

test("an upload that waits for another object's goes on in its own object", async (t) => {
  // With this flag workerd always resumes code in the request that woke it, as a busy one may.
  const compatibilityFlags = ["no_handle_cross_request_promise_resolution"];
  const { url, close } = await startTestWorker({ compatibilityFlags });
  t.after(close);
  const text = longText(0.3);
  const upload = async (_, index) => {
    const response = await fetch(`${url}/sessions/s${index}/upload`, form(text, "a.txt"));
    assert.equal(response.status, 201, await response.clone().text());
    assert.equal((await response.json()).status, "ready");
  };
  await Promise.all(Array.from({ length: 16 }, upload));
});

test("a file in R2 is run by the alarm, served from there, and released with its session", async () => {
  const blobRef = "sessions/r2/report.pdf";
  await call(`/bucket/${blobRef}`, { method: "PUT", body: REPORT });
  const file = json({
    filename: "report.pdf",
    mimeType: "application/pdf",
    size: REPORT.length,
    blobRef,
  });
  assert.equal((await fetch(`${worker.url}/sessions/other/uploads/stored`, file)).status, 403);
  const { uploadId } = await call("/sessions/r2/uploads/stored", file);
  const upload = await outcome(`/sessions/r2/uploads/${uploadId}`);
  assert.match(upload.extractedContent, /Revenue rose/);
  const download = await fetch(worker.url + upload.downloadUrl, {
    headers: { range: "bytes=1-3" },
  });
  assert.deepEqual([download.headers.get("content-length"), await download.text()], ["3", "PDF"]);
  await call("/sessions/r2", { method: "DELETE" });
  assert.deepEqual(await call("/bucket/sessions/r2/"), []);
});

test("a fork lands in the new session's object, and outlives its origin", async () => {
  const text = longText(2);
  const { uploadId } = await call("/sessions/origin/upload", form(text, "long.txt"));
  await call("/fork/origin/copy");
  await call("/sessions/origin", { method: "DELETE" });
  const { status, downloadUrl } = await call(`/sessions/copy/uploads/${uploadId}`);
  assert.equal(status, "ready");
  assert.ok(text.equals(await (await fetch(worker.url + downloadUrl)).bytes()));
});

test("Satchel fits in an object that keeps its own tables and alarm", async () => {
  const { tables, ...seen } = await call("/tenant/host");
  assert.deepEqual(seen, {
    before: "processing",
    after: "ready",
    afterWipe: "ready",
    keptAlarm: true,
    woken: true,
  });
  assert.deepEqual(
    tables.filter((name) => !/^(my_|_)/.test(name)),
    ["files"],
  );
});

test("an object that dies with the converter in hand does not block the isolate", async () => {
  assert.equal((await fetch(`${worker.url}/tenant/dieConverting`)).status, 500);
  assert.match(
    (await call("/convert/a.pdf", { method: "POST", body: REPORT })).markdown,
    /Revenue rose/,
  );
});

test("an upload cut off by a restart finishes by itself", async () => {
  const { uploadId } = await call("/sessions/cut/upload-async", form("It survived.", "stall.txt"));
  await until(async () => (await call("/bucket/attempt-1")).length);
  await worker.close();
  worker = await startTestWorker({ state: worker.state, bindings: { STALL: true } });
  // Nothing asks the object until its second run has begun.
  await until(async () => (await call("/bucket/attempt-2")).length);
  const { status, attempts, extractedContent } = await outcome(`/sessions/cut/uploads/${uploadId}`);
  assert.deepEqual([status, attempts, extractedContent.trim()], ["ready", 2, "It survived."]);
});

test("a Worker can be bundled with only the components that convert, and then says so", async (t) => {
  const without = "satchel-without-ocr,satchel-without-renderer,satchel-without-workbench";
  const env = { WRANGLER_BUILD_CONDITIONS: `workerd,worker,browser,${without}` };
  const bundled = await bundle(join(import.meta.dirname, "support/worker"), env);
  assert.equal(readdirSync(bundled).filter((name) => name.endsWith(".wasm")).length, 3);
  const slim = await startWorkerd(bundled, { objects: { SESSIONS: "Files" } });
  t.after(slim.close);
  const session = `${slim.url}/sessions/slim`;
  const { uploadId } = await (await fetch(`${session}/upload`, form(REPORT, "a.pdf"))).json();
  const { error } = await (await fetch(`${session}/pages/${uploadId}/1`)).json();
  assert.equal(error.message, "This Worker was bundled without the renderer.");
  const tools = await (await fetch(`${slim.url}/tools`)).json();
  assert.deepEqual(
    [tools.includes("search_upload"), tools.includes("query_upload")],
    [true, false],
  );
});
