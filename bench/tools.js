// The converters. `run` gives `{ seconds, memory }` and what else is known, or `{ failure }`.
// With the option `keep`, it gives the `output` too.

import { spawnSync } from "node:child_process";
import { basename, extname, join } from "node:path";
import { buildFloor, npm, pip, ROOT, VENV_PYTHON } from "./install.js";
import { Worker } from "./worker.js";

export const CLI = process.env.SATCHEL_CLI ?? join(ROOT, "target/release/satchel");

export const OFFICE = "doc docx odp ods odt ppt pptx rtf xls xlsb xlsm xlsx".split(" ");
const ANYDOC_TYPES = [...OFFICE, "csv", "epub", "pdf"];

const workers = [];
const script = (name) => join(import.meta.dirname, "workers", name);

function worker(program, name) {
  workers.push(new Worker(program, script(name)));
  return workers.at(-1);
}

/** Memory is only ever a high-water mark, so a file's own needs new processes. */
export function stopWorkers() {
  for (const one of workers) one.stop();
}

const programs = worker("python3", "native.py");
/** A process's CPU time holds its compiler's and collector's, so no two tools share one. */
const nodeWorker = () => worker(process.execPath, "node.js");
export const node = nodeWorker();

export const typeOf = (path) => extname(path).slice(1).toLowerCase();

const execute = (command, { limit, keep } = {}) =>
  programs.ask({ name: "run", command, limit, keep });

function satchelSample({ capabilities, stats, seconds }) {
  const { peakMemoryBytes: memory, bytesRead, hostCalls } = stats;
  if (capabilities.truncated) return { failure: "partial" };
  return { seconds, memory, bytesRead, hostCalls };
}

async function underWasmtime(path, ...flags) {
  const answer = await execute([CLI, "convert", path, "--json", ...flags], { keep: true });
  if (answer.failure) return answer;
  return satchelSample({ ...JSON.parse(answer.output), seconds: answer.seconds });
}

function underV8(name, mayWait) {
  const own = nodeWorker();
  async function run(path, { batch }) {
    const answer = await own.ask({ name: "convert", library: "satchel", path, batch, mayWait });
    return answer.failure ? answer : satchelSample(answer);
  }
  return { name, isResident: true, needsWarming: true, run };
}

/** A peer that is loaded into `own` process first, so that its limit is for the file alone. */
function library(own, name, facts) {
  async function run(path, { limit, batch, keep }) {
    const loading = await own.ask({ name: "load", library: name });
    if (loading.failure) return loading;
    return own.ask({ name: "convert", library: name, path, batch, keep }, limit);
  }
  return { name, ...facts, isPeer: true, isResident: true, run };
}

const nodeLibrary = (name, from, version, types, output) => ({
  ...library(nodeWorker(), name, { from, version, types, output }),
  needsWarming: true,
  install: () => npm(from, version),
});

const pythonLibrary = (name, from, version, types, output) => ({
  ...library(worker(VENV_PYTHON, "native.py"), name, { from, version, types, output }),
  install: () => pip(`${from}==${version}`),
});

const popplerVersion = spawnSync("pdftotext", ["-v"], { encoding: "utf8" }).stderr?.match(/[\d.]+/);

export const wasmtime = { name: "Satchel, wasmtime", run: (path) => underWasmtime(path) };
export const v8 = underV8("Satchel, V8", false);

export const pdftotext = {
  name: "pdftotext",
  from: "poppler",
  version: popplerVersion?.[0],
  types: ["pdf"],
  output: "Plain text",
  isPeer: true,
  install: () => Boolean(popplerVersion),
  run: (path, job) => execute(["pdftotext", path, "-"], job),
};

export const anydocWasm = nodeLibrary(
  "anydoc-wasm",
  "@firecrawl/anydoc-wasm",
  "0.2.4",
  ANYDOC_TYPES,
  "Markdown, from `toMarkdownBytes`",
);
export const unpdf = nodeLibrary(
  "unpdf",
  "unpdf",
  "3.1.0",
  ["pdf"],
  "Plain text, from `extractText` with `mergePages`",
);
const liteparse = nodeLibrary(
  "liteparse-wasm",
  "@llamaindex/liteparse-wasm",
  "2.14.7",
  ["pdf"],
  "Markdown, from `parse`, with OCR off and its limit of 1,000 pages lifted",
);

/** What the author of a Worker could use instead. */
export const WORKER_PEERS = [
  anydocWasm,
  unpdf,
  liteparse,
  nodeLibrary(
    "mammoth",
    "mammoth",
    "1.13.1",
    ["docx"],
    "Markdown, which has no tables, from `convertToMarkdown`, with the pictures' data left out",
  ),
  nodeLibrary(
    "SheetJS",
    "xlsx",
    "0.18.5",
    ["csv", "ods", "xls", "xlsb", "xlsm", "xlsx"],
    "CSV under each sheet's name, from `read` and `sheet_to_csv`",
  ),
];
export const NATIVE_PEERS = [
  pdftotext,
  pythonLibrary(
    "anydoc",
    "firecrawl-anydoc",
    "0.2.4",
    ANYDOC_TYPES,
    "Markdown, from `to_markdown`",
  ),
  pythonLibrary(
    "markitdown",
    "markitdown[pdf,docx,xlsx,xls,pptx,outlook]",
    "0.1.10",
    undefined,
    "Markdown, from `convert`",
  ),
  pythonLibrary("pymupdf4llm", "pymupdf4llm", "2.2", ["pdf"], "Markdown, from `to_markdown`"),
];
export const PEERS = [...WORKER_PEERS, ...NATIVE_PEERS];
export const CONVERTERS = [wasmtime, v8, ...PEERS];

// These take part only where a target names them.
export const suspending = underV8("Satchel, V8, able to wait", true);
export const interruptible = {
  name: "Satchel, wasmtime, interruptible",
  run: (path) => underWasmtime(path, "--interruptible"),
};
export const tenPages = {
  name: "Satchel, ten pages",
  run: (path) => underWasmtime(path, "--pages", "1201-1210"),
};
export const floor = {
  name: "zip + quick-xml",
  needsWarming: true,
  install: buildFloor,
  run: (path) => node.ask({ name: "floor", path }),
};

function inNewProcess(library, path) {
  const options = { stdio: ["ignore", "ignore", "ignore", "pipe"] };
  const { output } = spawnSync(process.execPath, [script("first.js"), library, path], options);
  return output[3].length > 0 ? JSON.parse(output[3]) : { failure: "fails" };
}

/** Each starts a Node process for one file. Warming only brings its code into the disk's cache. */
export const FIRST_CALLS = [v8, unpdf, liteparse, anydocWasm].map(({ name, install, isPeer }) => ({
  name,
  install,
  needsWarming: true,
  run: (path) => inNewProcess(isPeer ? name : "satchel", path),
}));

/** Each draws a PDF's first page at 1,568 pixels, into `folder`. */
export function renderers(folder) {
  const program = (name, command) => ({
    name,
    isPeer: name !== wasmtime.name,
    run: (path) => execute(command(path)),
  });
  const poppler =
    (...flags) =>
    (path) => [
      "pdftoppm",
      "-singlefile",
      "-cropbox",
      "-scale-to",
      "1568",
      ...flags,
      path,
      join(folder, "page"),
    ];
  return [
    program(wasmtime.name, (path) => [CLI, "render", path, "--pages", "1", "--out", folder]),
    { name: v8.name, needsWarming: true, run: (path) => node.ask({ name: "render", path }) },
    program("pdftoppm -png", poppler("-png")),
    program("pdftoppm, not compressed", poppler()),
  ];
}

const MODELS = process.env.SATCHEL_MODELS ?? join(ROOT, "target/models");
const TESSERACT_LANGUAGES = { en: "eng", fr: "fra", de: "deu", zh: "chi_sim", ja: "jpn" };
const rapidocr = pythonLibrary("rapidocr", "rapidocr", "3.10.0");

/** Each reads a picture on one thread. Only tesseract is told the language. */
export const OCR_ENGINES = [
  {
    ...rapidocr,
    name: "onnxruntime, through RapidOCR",
    install: () => pip("onnxruntime") && pip("opencv-python-headless") && rapidocr.install(),
  },
  {
    name: "Satchel, native",
    run: (path, job) => execute([CLI, "convert", path, "--ocr", MODELS, "--ocr-threads", "1"], job),
  },
  {
    name: "Satchel, wasm under V8",
    run: (path, { keep }) => node.ask({ name: "ocr", path, models: MODELS, keep }),
  },
  {
    name: "tesseract",
    install: () => spawnSync("tesseract", ["--version"]).status === 0,
    run(path, job) {
      const flags = ["--psm", "1", "-l", TESSERACT_LANGUAGES[job.language]];
      return execute(["env", "OMP_THREAD_LIMIT=1", "tesseract", path, "-", ...flags], job);
    },
  },
];

export const groupedSum = (table) =>
  `SELECT City, sum(Quantity * Price) FROM "${table}" GROUP BY City`;

/** Each starts from the CSV file, so Satchel's time holds the upload and its Markdown too. */
export const QUERY_ENGINES = [
  {
    name: wasmtime.name,
    run(path) {
      const input = JSON.stringify({ sql: groupedSum(basename(path)) });
      return execute([CLI, "tool", "query_upload", "--max-memory", "64", "--input", input, path]);
    },
  },
  {
    name: "sqlite3",
    isPeer: true,
    install: () => spawnSync("sqlite3", ["-version"]).status === 0,
    run: (path) => execute(["sqlite3", ":memory:", `.import --csv "${path}" t`, groupedSum("t")]),
  },
];
