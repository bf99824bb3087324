// What is measured. A section gives plain data, or nothing if its input is missing.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { pdf } from "../tests/js/support/fixtures.js";
import { scratchFolder } from "../tests/js/support/helpers.js";
import { bundle, startWorkerd } from "../tests/js/support/workerd.js";
import { generate, ROOT } from "./install.js";
import { layout } from "./layout/index.js";
import { ocr } from "./ocr.js";
import { quality } from "./quality.js";
import { median, race } from "./race.js";
import * as tools from "./tools.js";
import { cpuSeconds } from "./worker.js";

const MANUALS = "/usr/share/R/doc/manual";
const SCALED = ["text2000.pdf", "rows200k.xlsx"];
const EXTRA_TOOLS = {
  "fullrefman.pdf": [tools.tenPages, tools.suspending],
  "rows200k.xlsx": [tools.floor],
  "long.docx": [tools.floor],
};
/** V8 optimises a function only once it has run for a while. */
const WARMING_PASSES = 2;

function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path).isFile()).sort();
}

async function eachInNewProcesses(paths, options) {
  const results = {};
  for (const path of paths) {
    const name = basename(path);
    console.error(`  ${name}`);
    const entrants = [...tools.CONVERTERS, ...(EXTRA_TOOLS[name] ?? [])];
    results[name] = await race(path, entrants, options);
    tools.stopWorkers();
  }
  return results;
}

function manuals(options) {
  const paths = ["fullrefman.pdf", "R-intro.pdf"].map((name) => join(MANUALS, name));
  return paths.every(existsSync) && eachInNewProcesses(paths, options);
}

function large(options) {
  const folder = options.large ?? generate("large");
  return folder && eachInNewProcesses(filesIn(folder), options);
}

async function folder(options) {
  if (!options.folder) return;
  const paths = filesIn(options.folder);
  const underV8 = [tools.v8, tools.anydocWasm];
  for (let pass = 0; pass < WARMING_PASSES; pass++) {
    for (const path of paths) await race(path, underV8, { ...options, rounds: 1 });
  }
  const results = {};
  for (const path of paths) {
    const figures = await race(path, tools.CONVERTERS, { ...options, rounds: 5, enough: 0.5 });
    // Their processes live on, and hold the peak of all the files so far.
    for (const { name, isResident } of tools.CONVERTERS) {
      if (isResident) delete figures[name]?.memory;
    }
    results[relative(options.folder, path)] = figures;
  }
  return results;
}

async function pages(options) {
  if (!options.folder) return;
  const paths = filesIn(options.folder).filter((path) => tools.typeOf(path) === "pdf");
  const [renderers, files] = [tools.renderers(scratchFolder()), []];
  for (let pass = 0; pass < WARMING_PASSES; pass++) {
    for (const path of paths) await race(path, renderers.slice(0, 2), { ...options, rounds: 1 });
  }
  for (const path of paths) files.push(await race(path, renderers, options));
  const drawn = files.filter((file) => Object.values(file).every(({ failure }) => !failure));
  const middle = ({ name }) => [name, median(drawn.map((file) => file[name].seconds))];
  return (
    drawn.length > 0 && { count: drawn.length, seconds: Object.fromEntries(renderers.map(middle)) }
  );
}

async function query(options) {
  const folder = options.large ?? generate("large");
  return folder && race(join(folder, "rows1m.csv"), tools.QUERY_ENGINES, options);
}

function sharedStringBytes(workbook) {
  const script = `import re, sys, zipfile
print(len(re.sub(rb"<[^>]*>", b"", zipfile.ZipFile(sys.argv[1]).read("xl/sharedStrings.xml"))))`;
  return Number(execFileSync("python3", ["-c", script, workbook]));
}

async function scale(options) {
  const folders = {
    once: options.large ?? generate("large"),
    tenfold: generate("tenfold", [...SCALED, "--scale", "10"]),
  };
  if (!folders.once || !folders.tenfold) return;
  const sides = Object.entries(folders).map(([name, folder]) => ({
    name,
    run: (file) => tools.wasmtime.run(join(folder, file)),
  }));
  const results = { sharedStrings: sharedStringBytes(join(folders.tenfold, SCALED[1])) };
  // However long they take: a single run would carry the machine's noise into the ratio.
  const everyRound = { ...options, enough: Number.POSITIVE_INFINITY };
  for (const file of SCALED) results[file] = await race(file, sides, everyRound);
  return results;
}

function scratchFile(name, bytes) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, bytes);
  return path;
}

async function model() {
  const folder = scratchFolder();
  // Spaces make a sound PDF of any size. Two of these just fit in a request.
  const padded = (text) => scratchFile("a.pdf", pdf(text.padEnd((8 << 20) - (96 << 10))));
  const { history } = await tools.node.ask({
    name: "store",
    folder,
    paths: ["A", "B"].map(padded),
  });
  tools.stopWorkers();
  return tools.node.ask({ name: "forModel", folder, history });
}

/** All the CPU time of a new workerd until the example has answered, its own start included. */
async function workerSeconds(bundled) {
  const worker = await startWorkerd(bundled, { objects: { SESSIONS: "Files" } });
  try {
    await (await fetch(`${worker.url}/session`)).json();
    const read = (path) => readFileSync(`/proc/${path}`, "utf8");
    const children = read(`${process.pid}/task/${process.pid}/children`).trim().split(" ");
    return cpuSeconds(children.find((pid) => read(`${pid}/comm`).includes("workerd")));
  } finally {
    await worker.close();
  }
}

async function startup(options) {
  const page = scratchFile("page.pdf", pdf("One page"));
  const cli = await race(page, [tools.wasmtime, tools.pdftotext], { ...options, rounds: 31 });
  const bundled = await bundle(join(ROOT, "examples/worker"));
  const starts = [];
  while (starts.length < options.rounds) starts.push(await workerSeconds(bundled));
  return { cli, worker: { seconds: median(starts) } };
}

function size() {
  const components = process.env.SATCHEL_COMPONENTS ?? join(ROOT, "target/components");
  const gzipped = (name) => gzipSync(readFileSync(join(components, name)), { level: 9 }).length;
  return { bytes: gzipped("converter.wasm") + gzipped("files.wasm") };
}

/** What a script of this folder prints. */
function tableOf(name) {
  const script = join(import.meta.dirname, name);
  const options = { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] };
  return { table: spawnSync(process.execPath, [script], options).stdout };
}

const sessions = () => tableOf("sessions.js");
const servers = () => tableOf("servers.js");

export const USUAL = { manuals, large, folder, pages, query, scale, model, startup, size };
export const SECTIONS = { ...USUAL, ocr, layout, quality, sessions, servers };
