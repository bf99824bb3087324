// The converters. `run` gives `{ seconds, memory }` and what else is known, or `{ failure }`.

import { spawnSync } from "node:child_process";
import { basename, extname, join } from "node:path";
import { buildFloor, npm, pip, ROOT, VENV_PYTHON } from "./install.js";
import { Worker } from "./worker.js";

export const CLI = process.env.SATCHEL_CLI ?? join(ROOT, "target/release/satchel");

const VERSIONS = { anydoc: "0.2.4", markitdown: "0.1.10", pymupdf4llm: "2.2", rapidocr: "3.10.0" };
export const OFFICE = "doc docx odp ods odt ppt pptx rtf xls xlsb xlsm xlsx".split(" ");
const ANYDOC_TYPES = [...OFFICE, "csv", "epub", "pdf"];

const workers = [];

function worker(program, script) {
  workers.push(new Worker(program, join(import.meta.dirname, "workers", script)));
  return workers.at(-1);
}

/** Memory is only ever a high-water mark, so a file's own needs new processes. */
export function stopWorkers() {
  for (const one of workers) one.stop();
}

const programs = worker("python3", "native.py");
export const node = worker(process.execPath, "wasm.js");

export const typeOf = (path) => extname(path).slice(1).toLowerCase();

function satchelSample({ capabilities, stats, seconds, isCold }) {
  const { peakMemoryBytes: memory, bytesRead, hostCalls } = stats;
  if (capabilities.truncated) return { failure: "partial" };
  return { seconds, memory, bytesRead, hostCalls, isCold };
}

async function underWasmtime(path, ...flags) {
  const answer = await programs.ask({ command: [CLI, "convert", path, "--json", ...flags] });
  if (answer.failure) return answer;
  return satchelSample({ ...JSON.parse(answer.output), seconds: answer.seconds });
}

async function underV8(path, mayWait) {
  const answer = await node.ask({ name: "satchel", path, mayWait });
  return answer.failure ? answer : satchelSample(answer);
}

function pythonLibrary(library, requirement, types) {
  const own = worker(VENV_PYTHON, "native.py");
  return {
    name: library,
    version: VERSIONS[library],
    types,
    isResident: true,
    install: () => pip(`${requirement}==${VERSIONS[library]}`),
    run: (path, limit) => own.ask({ library, path }, limit),
  };
}

const popplerVersion = spawnSync("pdftotext", ["-v"], { encoding: "utf8" }).stderr?.match(/[\d.]+/);

export const wasmtime = { name: "Satchel, wasmtime", run: (path) => underWasmtime(path) };
export const v8 = { name: "Satchel, V8", isResident: true, run: (path) => underV8(path, false) };

export const pdftotext = {
  name: "pdftotext",
  version: popplerVersion?.[0],
  types: ["pdf"],
  install: () => Boolean(popplerVersion),
  run: (path, limit) => programs.ask({ command: ["pdftotext", path, "-"], limit }),
};

export const anydocWasm = {
  name: "anydoc-wasm",
  version: VERSIONS.anydoc,
  types: ANYDOC_TYPES,
  isResident: true,
  install: () => npm(`@firecrawl/anydoc-wasm@${VERSIONS.anydoc}`),
  run: (path, limit) => node.ask({ name: "anydoc", path }, limit),
};

export const NATIVE_PEERS = [
  pdftotext,
  pythonLibrary("anydoc", "firecrawl-anydoc", ANYDOC_TYPES),
  pythonLibrary("markitdown", "markitdown[pdf,docx,xlsx,xls,pptx,outlook]"),
  pythonLibrary("pymupdf4llm", "pymupdf4llm", ["pdf"]),
];
export const PEERS = [anydocWasm, ...NATIVE_PEERS];
export const CONVERTERS = [wasmtime, v8, ...PEERS];

// These take part only where a target names them.
export const suspending = { name: "Satchel, V8, able to wait", run: (path) => underV8(path, true) };
export const tenPages = {
  name: "Satchel, ten pages",
  run: (path) => underWasmtime(path, "--pages", "1201-1210"),
};
export const floor = {
  name: "zip + quick-xml",
  install: buildFloor,
  run: (path) => node.ask({ name: "floor", path }),
};

/** Each draws a PDF's first page at 1,568 pixels, into `folder`. */
export function renderers(folder) {
  const program = (name, command) => ({
    name,
    run: (path) => programs.ask({ command: command(path) }),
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
    { name: v8.name, run: (path) => node.ask({ name: "render", path }) },
    program("pdftoppm -png", poppler("-png")),
    program("pdftoppm, not compressed", poppler()),
  ];
}

const MODELS = process.env.SATCHEL_MODELS ?? join(ROOT, "target/models");
const TESSERACT_LANGUAGES = { en: "eng", fr: "fra", de: "deu", zh: "chi_sim", ja: "jpn" };
const rapidocr = pythonLibrary("rapidocr", "rapidocr");

/** Each reads a picture on one thread. Only tesseract is told the language. */
export const OCR_ENGINES = [
  {
    ...rapidocr,
    name: "onnxruntime, through RapidOCR",
    install: () => pip("onnxruntime") && pip("opencv-python-headless") && rapidocr.install(),
  },
  {
    name: "Satchel, native",
    run: (path) =>
      programs.ask({ command: [CLI, "convert", path, "--ocr", MODELS, "--ocr-threads", "1"] }),
  },
  {
    name: "Satchel, wasm under V8",
    run: (path) => node.ask({ name: "ocr", path, models: MODELS }),
  },
  {
    name: "tesseract",
    install: () => spawnSync("tesseract", ["--version"]).status === 0,
    run(path, _, language) {
      const flags = ["--psm", "1", "-l", TESSERACT_LANGUAGES[language]];
      return programs.ask({
        command: ["env", "OMP_THREAD_LIMIT=1", "tesseract", path, "-", ...flags],
      });
    },
  },
];

const groupedSum = (table) => `SELECT City, sum(Quantity * Price) FROM "${table}" GROUP BY City`;

/** Each starts from the CSV file, so Satchel's time holds the upload and its Markdown too. */
export const QUERY_ENGINES = [
  {
    name: wasmtime.name,
    run(path) {
      const input = JSON.stringify({ sql: groupedSum(basename(path)) });
      return programs.ask({
        command: [CLI, "tool", "query_upload", "--max-memory", "64", "--input", input, path],
      });
    },
  },
  {
    name: "sqlite3",
    install: () => spawnSync("sqlite3", ["-version"]).status === 0,
    run: (path) =>
      programs.ask({
        command: ["sqlite3", ":memory:", `.import --csv "${path}" t`, groupedSum("t")],
      }),
  },
];
