import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import {
  builtins,
  configureRuntime,
  createSatchel,
  memoryStores,
  runtimeStats,
} from "satchel-wasm";
import { diskStores } from "satchel-wasm/node";
import { longText, noise, pdf } from "./support/fixtures.js";
import { form, latch, scratchFolder, until } from "./support/helpers.js";

const REPORT = new File([pdf("Revenue rose in the north.")], "report.pdf");
const NOTE = new File(["A short note."], "note.txt");

/** Makes every method of an object, and of the sinks and sources that it returns, answer later. */
function delayed(target) {
  if (
    typeof target !== "object" ||
    !["write", "range", "open", "append"].some((name) => name in target)
  )
    return target;
  const get = (_, name) =>
    typeof target[name] === "function"
      ? (...values) => nextTurn().then(async () => delayed(await target[name](...values)))
      : target[name];
  return new Proxy({}, { get, has: (_, name) => name in target });
}

const STORES = {
  "in memory": memoryStores,
  "on disk": () => diskStores(scratchFolder()),
  asynchronous: () =>
    Object.fromEntries(
      Object.entries(memoryStores()).map(([name, store]) => [name, delayed(store)]),
    ),
};

/** Holds text files until `release` opens, and counts how many it holds at once. */
function holding() {
  const state = { release: latch(), held: 0, mostHeld: 0 };
  async function process(_source, _type, { attempt, progress }) {
    state.mostHeld = Math.max(state.mostHeld, ++state.held);
    progress(1, 4);
    await state.release;
    state.held--;
    return { markdown: `Run ${attempt}.` };
  }
  return Object.assign(state, {
    preprocessors: [{ name: "holding", mimeTypes: ["text/*"], process }, ...builtins()],
  });
}

const readiness = (uploads, upload) =>
  until(() => uploads.get(upload).then((now) => now.status !== "processing" && now));

for (const [kind, makeStores] of Object.entries(STORES)) {
  test(`an upload's life, with stores ${kind}`, async () => {
    const session = createSatchel(makeStores()).session("s1");
    const { uploads } = session;
    const report = await uploads.add(REPORT);
    assert.deepEqual(
      [report.status, report.filename, report.mimeType, report.size],
      ["ready", "report.pdf", "application/pdf", REPORT.size],
    );
    assert.deepEqual(JSON.parse(JSON.stringify(report)), await uploads.get(report.uploadId));
    assert.match(
      await uploads.attachmentBlock(),
      /^<attachment .*filename="report\.pdf".*Revenue rose/s,
    );
    assert.deepEqual(await (await uploads.open(report)).bytes(), await REPORT.bytes());

    const long = await uploads.add(new Blob([longText(3)]).stream(), { filename: "long.txt" });
    assert.match(await (await uploads.open(long, "content.md")).text(), /THE END\s*$/);
    await uploads.markUsed(report, "m1");
    assert.deepEqual(
      (await uploads.list({ pending: true })).map(({ filename }) => filename),
      ["long.txt"],
    );
    assert.deepEqual(
      (await uploads.list({ after: report.uploadId })).map(({ filename }) => filename),
      ["long.txt"],
    );
    await assert.rejects(uploads.remove(report), {
      name: "SatchelError",
      code: "conflict",
      status: 409,
    });
    await uploads.remove(long);

    const fork = await session.fork("s2");
    await session.delete();
    assert.deepEqual([await uploads.list(), await session.files.list()], [[], []]);
    assert.match(await fork.uploads.attachmentBlock(report), /Revenue rose/);
  });

  test(`stored files and parts, with stores ${kind}`, async () => {
    const stores = makeStores();
    const { uploads } = createSatchel(stores).session("s1");
    const owner = { sessionId: "s1", uploadId: "" };
    const sink = await stores.blobs.create(owner, "s1/report");
    await sink.write(await REPORT.bytes());
    await sink.finish();
    const file = { filename: "report.pdf", size: REPORT.size, blobRef: "s1/report" };
    const stored = await uploads.registerStored(file);
    assert.match(stored.extractedContent, /Revenue rose/);
    await assert.rejects(uploads.registerStored({ ...file, blobRef: "s2/report" }), {
      code: "forbidden",
    });
    await uploads.remove(stored);
    await assert.rejects(async () => stores.blobs.open(owner, "s1/report"), { code: "not-found" });

    const bytes = noise((5 << 20) + 9);
    const parts = await uploads.beginParts(
      { filename: "noise.bin", size: bytes.length },
      { partSize: 5 << 20 },
    );
    await uploads.putPart(parts, 2, bytes.subarray(parts.partSize));
    assert.deepEqual((await uploads.getParts(parts)).received, [2]);
    await uploads.putPart(parts, 1, bytes.subarray(0, parts.partSize));
    const joined = await uploads.completeParts(parts);
    assert.ok(bytes.equals(await (await uploads.open(joined)).bytes()));
  });
}

test("settings apply, and a wrong argument costs no instance", async () => {
  const { uploads } = createSatchel({
    ...memoryStores(),
    allowedTypes: ["image/*", "text/plain"],
  }).session("s");
  assert.equal((await uploads.add(NOTE)).status, "ready");
  const before = runtimeStats().filesInstances;
  await assert.rejects(uploads.add(REPORT), { status: 400 });
  for (const attempt of [
    () => uploads.get(7),
    () => uploads.markUsed([null], "m"),
    () => uploads.registerStored({ filename: "a", size: 1.5 }),
  ]) {
    await assert.rejects(attempt, { code: "invalid-argument" });
  }
  await assert.rejects(uploads.get("none"), { code: "not-found" });
  assert.equal(runtimeStats().filesInstances, before);
});

test("twenty uploads at once take turns, while reads go on", async () => {
  const hold = holding();
  const { uploads } = createSatchel({
    ...memoryStores(),
    preprocessors: hold.preprocessors,
  }).session("s");
  const seen = new Set();
  const adding = Array.from({ length: 20 }, (_, index) =>
    uploads.add(NOTE, { onProgress: () => seen.add(index) }),
  );
  await until(async () => hold.held === 4 && (await uploads.list()).length === 20);
  assert.equal((await uploads.list()).filter(({ progress }) => progress?.total === 4).length, 4);
  hold.release.open();
  for (const { status, attempts } of await Promise.all(adding))
    assert.deepEqual([status, attempts], ["ready", 1]);
  assert.deepEqual([hold.mostHeld, seen.size], [4, 20]);
});

test("removing an upload or aborting its call stops its run", async () => {
  const hold = holding();
  const { uploads } = createSatchel({
    ...memoryStores(),
    preprocessors: hold.preprocessors,
  }).session("s");
  const queued = await uploads.add(NOTE, { wait: false });
  await until(() => hold.held === 1);
  await uploads.remove(queued);

  const controller = new AbortController();
  await assert.rejects(
    uploads.add(NOTE, { signal: controller.signal, onProgress: () => controller.abort() }),
    { code: "cancelled" },
  );
  assert.deepEqual(await uploads.list(), []);
});

test("a stream that breaks or falls silent leaves nothing", async (t) => {
  configureRuntime({ bodyTimeoutMs: 100 });
  t.after(() => configureRuntime({ bodyTimeoutMs: 60_000 }));
  const session = createSatchel(memoryStores()).session("s");
  const stream = (pull) =>
    new ReadableStream({ start: (controller) => controller.enqueue(longText(2)), pull });
  await assert.rejects(
    session.uploads.add(stream((controller) => controller.error(new Error("Hung up.")))),
    /Hung up/,
  );
  await assert.rejects(session.uploads.add(stream(() => {})), { code: "timeout" });
  assert.deepEqual([await session.uploads.list(), await session.files.list()], [[], []]);
});

test("an upload that close cut off is finished by the next Satchel", async () => {
  const [folder, hold] = [scratchFolder(), holding()];
  const first = createSatchel({ ...diskStores(folder), preprocessors: hold.preprocessors });
  const upload = await first.session("s").uploads.add(NOTE, { wait: false });
  await until(() => hold.held === 1);
  await first.close();
  await assert.rejects(first.session("s").uploads.list(), { code: "unavailable" });

  const { uploads } = createSatchel(diskStores(folder)).session("s");
  assert.match((await readiness(uploads, upload)).extractedContent, /A short note/);
});

test("an upload whose process was killed is finished with no call from anyone", async () => {
  const folder = scratchFolder();
  const script = join(import.meta.dirname, "support/die-in-run.js");
  const child = spawn(process.execPath, [script, folder], { stdio: "inherit" });
  assert.deepEqual(await once(child, "exit"), [null, "SIGKILL"]);

  const hold = holding();
  const { uploads } = createSatchel({
    ...diskStores(folder),
    preprocessors: hold.preprocessors,
  }).session("s");
  await until(() => hold.held === 1);
  hold.release.open();
  const [upload] = await uploads.list();
  assert.match((await readiness(uploads, upload)).extractedContent, /Run 2/);
});

test("fetch asks authorize first, and only true lets a request pass", async () => {
  const post = (satchel, path = "/api/sessions/s/upload") =>
    satchel.fetch(new Request(`http://localhost${path}`, form(NOTE, "note.txt")));
  const guarded = (authorize) =>
    createSatchel({ ...memoryStores(), basePath: "/api", authorize, onError() {} });
  await assert.rejects(post(guarded(undefined)), /authorize/);
  const verdicts = [
    [() => false, 403],
    [() => "yes", 403],
    [() => new Response(null, { status: 401 }), 401],
    [() => Promise.reject(new Error("The sign-in is down.")), 500],
  ];
  for (const [authorize, status] of verdicts) {
    const satchel = guarded(authorize);
    assert.equal((await post(satchel)).status, status);
    assert.deepEqual(await satchel.session("s").uploads.list(), []);
  }

  const asked = [];
  const satchel = guarded(async (_request, access) => asked.push(access) > 0);
  assert.equal((await post(satchel)).status, 201);
  assert.equal((await post(satchel, "/sessions/s/upload")).status, 404);
  assert.deepEqual(asked, [{ sessionId: "s", action: "write" }]);
});

test("a store's fault goes to onError and not to the client", async () => {
  const stores = memoryStores();
  stores.workspace.create = () => Promise.reject(new Error("secret driver text"));
  const errors = [];
  const satchel = createSatchel({
    ...stores,
    authorize: () => true,
    onError: (error) => errors.push(error.message),
  });
  const response = await satchel.fetch(
    new Request("http://localhost/sessions/s/upload", form(NOTE, "note.txt")),
  );
  assert.equal(response.status, 500);
  assert.doesNotMatch(await response.text(), /secret/);
  assert.match(errors.join(), /secret driver text/);
});
