import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  builtins,
  convert,
  createSatchel,
  memoryStores,
  runtimeStats,
  SatchelError,
} from "satchel-wasm";
import { diskStores } from "satchel-wasm/node";
import { pdf, png, tar } from "./support/fixtures.js";
import { latch, scratchFolder } from "./support/helpers.js";

const NOTE = new File(["A short note."], "note.txt");

const onText = (process) => ({
  preprocessors: [{ name: "own", mimeTypes: ["text/*"], process }, ...builtins()],
});

test("an asynchronous preprocessor reads the source, writes artifacts and reports", async () => {
  const seen = [];
  const options = onText(async (source, mimeType, { filename, role, files, progress }) => {
    await sleep(5);
    progress(1, 2);
    await files.write("data/copy.txt", source.stream());
    return {
      markdown: `${filename} ${role} ${mimeType} ${Buffer.from(await source.range(2, 5))}`,
      artifacts: [{ path: "data/copy.txt", mimeType: "text/plain" }],
      capabilities: { truncated: true, ocr: false },
      warnings: [{ code: "own", message: "Only a word." }],
    };
  });
  const { markdown, artifacts, capabilities, warnings } = await convert(NOTE, {
    ...options,
    onProgress: (progress) => seen.push(progress),
  });
  assert.equal(markdown.trim(), "note.txt upload text/plain short");
  assert.equal(await artifacts.find(({ role }) => role === "data").source.text(), "A short note.");
  assert.deepEqual(capabilities, { truncated: true });
  assert.deepEqual(warnings, [{ code: "own", message: "Only a word." }]);
  assert.ok(seen.some(({ done, total }) => done === 1 && total === 2));
});

test("a describer serves the pictures of a PDF inside an archive", async () => {
  const describer = {
    name: "describer",
    mimeTypes: ["image/*"],
    roles: ["image"],
    process: async (_source, _type, { page, parent }) => ({
      markdown: `A chart on page ${page} of ${parent}.`,
    }),
  };
  const archive = tar({
    "report.pdf": pdf("One.", { lines: ["Two."], picture: true }),
    "logo.png": png(),
  });
  const { markdown } = await convert(archive, {
    images: true,
    preprocessors: [describer, ...builtins()],
  });
  assert.deepEqual(markdown.match(/A chart.*/g), ["A chart on page 2 of report.pdf."]);
});

test("with OCR, a part-scanned PDF comes out whole and in order", async () => {
  const file = pdf("Typed first.", { picture: "page" }, "Typed between.", { picture: "page" });
  const unread = await convert(file);
  assert.equal(unread.capabilities.needsOcr, true);
  assert.match(unread.markdown, /Typed first\..*scan.*Typed between\..*scan/s);

  const ocr = {
    name: "ocr",
    mimeTypes: ["image/*"],
    process: async (_source, type, { role, page }) => ({
      markdown: `Read ${role} ${page}, ${type}.`,
    }),
  };
  const { markdown, capabilities } = await convert(file, { preprocessors: [ocr, ...builtins()] });
  const pages = [
    "Typed first.",
    "Read scan 2, image/png.",
    "Typed between.",
    "Read scan 4, image/png.",
  ];
  const expected = pages.map((text, index) => `<!-- page ${index + 1} -->\n\n${text}\n`);
  assert.equal(markdown, expected.join("\n"));
  assert.deepEqual([capabilities.ocr, capabilities.needsOcr], [true, undefined]);
});

test("a preprocessor can wrap the built-ins", async () => {
  const [builtin] = builtins();
  const lastPage = {
    ...builtin,
    process: (source, type, context) => builtin.process(source, type, { ...context, pages: "2" }),
  };
  const { markdown } = await convert(pdf("First words.", "Last words."), {
    preprocessors: [lastPage],
  });
  assert.deepEqual(markdown.match(/\w+ words/g), ["Last words"]);
});

test("many preprocessors at once can call convert themselves", async () => {
  const options = onText(async () => ({ markdown: (await convert(pdf("From within."))).markdown }));
  for (const { markdown } of await Promise.all(
    Array.from({ length: 12 }, () => convert(NOTE, options)),
  )) {
    assert.match(markdown, /From within/);
  }
});

test("a preprocessor's faults fail the file and no instance", async () => {
  const before = runtimeStats().filesInstances;
  const faults = [
    [() => Promise.reject(new Error("It broke.")), { code: "crashed", message: /It broke/ }],
    [
      () => Promise.reject(new SatchelError("quota", "No credit.", { status: 402 })),
      { code: "quota", status: 402 },
    ],
    [() => undefined, { code: "crashed", message: /in place of an object/ }],
    [() => ({ markdown: 7 }), { code: "crashed", message: /in place of a string/ }],
    [() => ({ content: "text" }), { code: "crashed", message: /"content".*markdown/ }],
    [() => ({ warnings: ["text"] }), { code: "crashed" }],
    [(_source, _type, { files }) => files.write("../x", "x"), { code: "forbidden" }],
    [(source) => source.requireLocalPath(), { code: "unsupported", message: /on disk/ }],
  ];
  for (const [process, expected] of faults)
    await assert.rejects(convert(NOTE, onText(process)), expected);
  assert.ok(runtimeStats().filesInstances <= Math.max(before, 1));
});

test("on disk, a preprocessor gets a local path", async () => {
  const options = onText((source) => ({
    markdown: readFileSync(source.requireLocalPath(), "utf8").toUpperCase(),
  }));
  const { uploads } = createSatchel({ ...diskStores(scratchFolder()), ...options }).session("s");
  assert.match((await uploads.add(NOTE)).extractedContent, /A SHORT NOTE/);
});

test("a preprocessor that outlives its time is told so, and writes nothing", async () => {
  const started = latch();
  const options = onText((_source, _type, context) => new Promise(() => started.open(context)));
  const { uploads } = createSatchel({
    ...memoryStores(),
    ...options,
    processingTimeoutMs: 1500,
  }).session("s");
  const { status, error } = await uploads.add(NOTE);
  assert.deepEqual([status, error.code], ["failed", "timeout"]);
  const { signal, files } = await started;
  assert.equal(signal.reason.code, "timeout");
  await assert.rejects(files.write("late.txt", "late"), { code: "forbidden" });
});
