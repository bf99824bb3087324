// What is measured. A section gives plain data, or nothing if its input is missing.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { pdf } from "../tests/js/support/fixtures.js";
import { filesIn, scratchFolder } from "../tests/js/support/helpers.js";
import { MANUALS, ROOT } from "./install.js";
import { countOf, LARGE_FILES, largeFile } from "./large/index.js";
import { layout } from "./layout/index.js";
import { ocr } from "./ocr.js";
import { quality } from "./quality.js";
import { race, raceAll } from "./race.js";
import { scale } from "./scale.js";
import { first, startup } from "./startup.js";
import { acrossFiles, median } from "./statistics.js";
import * as tools from "./tools.js";

/** What the targets compare Satchel with on each file. */
const RIVALS = {
  "fullrefman.pdf": [tools.tenPages, tools.interruptible, tools.pdftotext, tools.suspending],
  "text2000.pdf": [tools.interruptible, tools.pdftotext],
  "rows200k.xlsx": [tools.interruptible, tools.floor],
  "long.docx": [tools.interruptible, tools.floor],
};
/**
 * V8 optimises a function only once it has run for a while: times fall for about ten passes. A
 * call of 1 ms is too short to time alone, so calls are repeated for `batch` seconds.
 */
const SMALL_FILES = { warmings: 12, batch: 0.01, enough: 0.1 };

async function eachInNewProcesses(paths, options) {
  const results = {};
  for (const path of paths) {
    const name = basename(path);
    console.error(`  ${name}`);
    const rivals = RIVALS[name] ?? [];
    const entrants = new Set([tools.wasmtime, ...rivals, ...tools.CONVERTERS]);
    results[name] = await race(path, [...entrants], { ...options, rivals });
    tools.stopWorkers();
  }
  return results;
}

function manuals(options) {
  const paths = ["fullrefman.pdf", "R-intro.pdf"].map((name) => join(MANUALS, name));
  return paths.every(existsSync) && eachInNewProcesses(paths, options);
}

function large(options) {
  const paths = options.large ? filesIn(options.large) : LARGE_FILES.map((name) => largeFile(name));
  return eachInNewProcesses(paths, options);
}

async function folder(options) {
  if (!options.folder) return;
  const paths = filesIn(options.folder);
  const rules = { ...options, ...SMALL_FILES, rivals: [tools.anydocWasm] };
  const files = await raceAll(paths, tools.CONVERTERS, rules);
  // Their processes live on, and hold the peak of all the files so far.
  for (const { name } of tools.CONVERTERS.filter(({ isResident }) => isResident)) {
    for (const file of files) delete file[name]?.memory;
  }
  return Object.fromEntries(paths.map((path, at) => [relative(options.folder, path), files[at]]));
}

async function pages(options) {
  if (!options.folder) return;
  const paths = filesIn(options.folder).filter((path) => tools.typeOf(path) === "pdf");
  const renderers = tools.renderers(scratchFolder());
  const files = await raceAll(paths, renderers, { ...options, warmings: 2, enough: 0.15 });
  const drawn = files.filter((file) => Object.values(file).every(({ failure }) => !failure));
  const middles = ({ name }) => [
    name,
    acrossFiles(
      drawn.map((file) => file[name].seconds),
      median,
    ),
  ];
  return (
    drawn.length > 0 && { count: drawn.length, seconds: Object.fromEntries(renderers.map(middles)) }
  );
}

async function query(options) {
  const file = ["rows1m.csv", 0.2];
  const engines = await race(largeFile(...file), tools.QUERY_ENGINES, options);
  return { count: countOf(...file), engines };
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

export const USUAL = { manuals, large, folder, pages, query, scale, model, first, startup, size };
export const SECTIONS = { ...USUAL, ocr, layout, quality, sessions, servers };
