import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import {
  builtins,
  configureRuntime,
  convert,
  createSatchel,
  memoryStores,
  ocr,
} from "satchel-wasm";
import { CLI } from "../serve/support/server.js";
import { png } from "./support/fixtures.js";
import { form, run, scratchFolder, until } from "./support/helpers.js";
import { MODELS, scannedPdf, scans } from "./support/scans.js";
import { startTestWorker } from "./support/workerd.js";

configureRuntime({ maxMemoryBytes: 64 << 20 });

const TERMS =
  "The buyer pays for the goods within 30 days of delivery. Either party may withdraw after giving notice to the other.";
const RUSSIAN =
  "Покупатель обязан оплатить товар в течение 30 дней с даты поставки. Сторона вправе отказаться от договора.";
const ROWS = [
  ["City", "Ships", "Tonnes"],
  ["Oslo", "412", "38,200"],
  ["Bergen", "468", "44,900"],
  ["Narvik", "97", "12,050"],
];
const rows = ROWS.map((row) => `<tr>${row.map((cell) => `<td>${cell}`).join("")}`).join("");
const table = (border, padding = 5) =>
  `<h2>Harbour report</h2><table border=${border} cellpadding=${padding} style="border-collapse: collapse; width: 100%; font: inherit">${rows}</table>`;
const turned = (degrees) => ({
  html: TERMS,
  height: 400,
  style: `rotate: ${degrees}deg; padding: 90px`,
});
const numbered = (count) =>
  Array.from({ length: count }, (_, index) => `Entry number ${index + 100}`);
const leaf = (html) => ({ html, type: "jpeg" });

const SCANS = await scans({
  ruled: leaf(table(1)),
  // The detector takes a whole cell for its line, borders and all.
  tight: leaf(table(1, 3)),
  loose: { ...leaf(table(1, 7)), style: "font-family: serif" },
  unruled: { html: table(0), style: "rotate: 2deg" },
  terms: leaf(TERMS),
  last: leaf("Signed in Oslo."),
  blank: leaf(""),
  russian: leaf(`<p>ТОВАР</p>${RUSSIAN}`),
  mixed: { html: `<p>${TERMS}<p>${TERMS}<p>${RUSSIAN}` },
  left: turned(-90),
  right: turned(90),
  upsideDown: turned(180),
  skewed: turned(25),
  photographed: {
    html: TERMS,
    style: "transform: perspective(500px) rotateY(25deg) rotateX(15deg)",
  },
  dark: { html: TERMS, style: "background: #123; color: #ddd" },
  columns: { html: `${TERMS} ${TERMS}`, width: 500, style: "columns: 2; column-gap: 40px" },
  sign: { html: "EXIT 12", width: 700, style: "font-size: 140px" },
  long: {
    html: numbered(40)
      .map((it) => `<p style="margin: 50px 0">${it}`)
      .join(""),
    width: 200,
    height: 2900,
  },
});
const CONTRACT = scannedPdf(SCANS.ruled, SCANS.terms, SCANS.last);
const PIPE_TABLE =
  /\| City \| Ships \| Tonnes \|\n.*\n\| Oslo \| 412 \| 38,200 \|\n\| Bergen \| 468/;

const preprocessors = [ocr({ models: MODELS }), ...builtins()];
const flat = (markdown) =>
  markdown
    .replace(/^(\*\[.*\]\*|!\[.*\))$/gm, "")
    .replace(/\s+/g, " ")
    .trim();

/** On the command line, where the networks run natively. */
async function read(bytes, ...flags) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "scan"), bytes);
  const args = ["convert", "scan", "--ocr", MODELS, "--max-memory", "64", "--json", "--out", "out"];
  const report = JSON.parse(await run(resolve(CLI), [...args, ...flags], { cwd: folder }));
  return { ...report, markdown: readFileSync(join(folder, "out/content.md"), "utf8") };
}

for (const name of ["left", "right", "upsideDown", "skewed", "photographed", "dark"]) {
  test(`a page is read as it lies: ${name}`, async () => {
    const { markdown, capabilities } = await read(SCANS[name].bytes);
    assert.deepEqual([flat(markdown), capabilities], [TERMS, { ocr: true }]);
  });
}

test("a scan gets headings, tables and columns", async () => {
  for (const { bytes } of [SCANS.ruled, SCANS.tight, SCANS.loose, SCANS.unruled]) {
    const { markdown } = await read(bytes);
    assert.match(markdown, /^#+ Harbour report$/m);
    assert.match(markdown, PIPE_TABLE);
  }
  assert.equal(flat((await read(SCANS.columns.bytes)).markdown), `${TERMS} ${TERMS}`);
});

test("large letters are read, and each line of a long screenshot once", async () => {
  assert.match(flat((await read(SCANS.sign.bytes)).markdown), /^(#+ )?EXIT 12$/);
  const { markdown } = await read(SCANS.long.bytes);
  assert.deepEqual(markdown.match(/Entry.*\d/g), numbered(40));
});

test("a script that the models lack stays flagged, and nothing is invented", async () => {
  const russian = await read(scannedPdf(SCANS.russian));
  assert.equal(flat(russian.markdown), "<!-- page 1 -->");
  assert.match(russian.markdown, /Page 1 is a scan and needs OCR/);
  assert.deepEqual([russian.capabilities.needsOcr, russian.capabilities.ocr], [true, undefined]);
  assert.match(russian.warnings[0].message, /a script that the OCR models lack/);

  const mixed = await read(SCANS.mixed.bytes);
  assert.equal(flat(mixed.markdown), `${TERMS} ${TERMS}`);
  assert.match(mixed.markdown, /has more text, which could not be read and needs OCR/);
  assert.deepEqual(mixed.capabilities, { ocr: true, needsOcr: true });

  const photo = await read(png(640, 480));
  assert.deepEqual([flat(photo.markdown), photo.capabilities], ["", { assetOnly: true }]);
  const blank = await read(scannedPdf(SCANS.blank));
  assert.match(blank.markdown, /OCR found no text here/);
  assert.equal(blank.capabilities.needsOcr, undefined);
});

test("the sandbox reads what native code reads, in 64 MiB on both hosts", async () => {
  const { markdown } = await read(CONTRACT);
  assert.ok(flat(markdown).includes(`<!-- page 2 --> ${TERMS} <!-- page 3 -->`), markdown);
  assert.equal((await read(CONTRACT, "--ocr-threads", "0")).markdown, markdown);
  assert.equal(flat((await convert(CONTRACT, { preprocessors })).markdown), flat(markdown));
});

test("search, SQL and boxes work on a scan that is read over many slices", async () => {
  const limits = { sliceMs: 100 };
  const session = createSatchel({ ...memoryStores(), preprocessors, limits }).session("s");
  const upload = await session.uploads.add(new File([CONTRACT], "contract.pdf"));
  assert.deepEqual([upload.status, upload.attempts, upload.capabilities.ocr], ["ready", 1, true]);
  assert.ok(!upload.artifacts.some(({ path }) => path.includes("/.")));
  const call = async (name, input) => (await session.tools.call(name, input)).text;
  assert.match(await call("search_upload", { query: "withdraw" }), /page 2/);
  const sql = 'SELECT sum(Tonnes) FROM "contract.pdf"';
  assert.match(await call("query_upload", { sql }), /\| 95150 \|/);

  const blocks = [];
  for await (const block of session.uploads.blocks(upload)) blocks.push(block);
  const [{ page, left, top, right, bottom }] = blocks.find(
    (it) => it.text === "Signed in Oslo.",
  ).boxes;
  const near = [left - 30, top - 32, right - 128, bottom - 46].every((off) => Math.abs(off) < 5);
  assert.ok(page === 3 && near, JSON.stringify({ page, left, top, right, bottom }));
});

test("past maxOcrPages the rest stays flagged", async () => {
  const { markdown, capabilities, warnings } = await read(
    CONTRACT,
    "--set",
    "limits.maxOcrPages=1",
  );
  assert.match(markdown, /Harbour report[\s\S]*Page 2 is a scan and needs OCR/);
  assert.equal(capabilities.needsOcr, true);
  assert.match(warnings[0].message, /maxOcrPages/);
});

test("a missing or a wrong model is named", async () => {
  const failure = async (models) => {
    const options = { preprocessors: [ocr({ models }), ...builtins()] };
    return (await convert(scannedPdf(SCANS.last), options)).warnings[0].message;
  };
  const [detector] = readdirSync(MODELS).map((name) => readFileSync(join(MODELS, name)));
  assert.match(await failure({ "det.onnx": detector }), /needs a recognition model/);
  assert.match(
    await failure({ "det.onnx": detector, "rec.onnx": detector }),
    /rec.onnx is not of the kind/,
  );
  const cutOff = detector.subarray(0, 1 << 20);
  assert.match(
    await failure({ "det.onnx": cutOff, "rec.onnx": detector }),
    /det.onnx cannot be run/,
  );
  assert.throws(() => ocr({ models: join(MODELS, "missing") }), { code: "invalid-argument" });
  const args = ["convert", "README.md", "--ocr", scratchFolder()];
  await assert.rejects(run(resolve(CLI), args), /needs a detection model/);
});

test("in workerd, a scan goes on after a restart, and no page is read twice", async (t) => {
  let worker = await startTestWorker({ bindings: { OCR: true } });
  t.after(() => worker.close());
  const get = async (path, init) => (await fetch(worker.url + path, init)).json();
  for (const name of readdirSync(MODELS)) {
    const body = readFileSync(join(MODELS, name));
    await get(`/bucket/models/${name}`, { method: "PUT", body });
  }
  const { uploadId } = await get("/sessions/scan/upload-async", form(CONTRACT, "contract.pdf"));
  await until(async () => (await get("/bucket/stalled")).length);
  const other = await get("/sessions/other/upload", form("Meanwhile.", "note.txt"));
  assert.equal(other.status, "ready");
  const { progress } = await get(`/sessions/scan/uploads/${uploadId}`);
  assert.deepEqual(progress, { stage: "artifacts", done: 1, total: 3 });

  await worker.close();
  worker = await startTestWorker({ state: worker.state, bindings: { OCR: true } });
  const { status, attempts, extractedContent } = await until(async () => {
    const upload = await get(`/sessions/scan/uploads/${uploadId}`);
    return upload.status !== "processing" && upload;
  });
  assert.deepEqual([status, attempts], ["ready", 2]);
  assert.match(extractedContent, PIPE_TABLE);
  assert.ok(extractedContent.includes(TERMS) && extractedContent.includes("Signed in Oslo."));
  assert.deepEqual(await get("/bucket/read/"), [
    "read/1-in-run-1",
    "read/2-in-run-2",
    "read/3-in-run-2",
  ]);
  assert.ok((await get("/stats")).peakMemoryBytes < 64 << 20);
});
