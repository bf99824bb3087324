// Turns results into the Markdown blocks of docs/benchmarks.md.

import { readFileSync, writeFileSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { join } from "node:path";
import { chart } from "./chart.js";
import { failureText, meanRatio, mebibytes, rounded, table, time, times } from "./figures.js";
import { ROOT } from "./install.js";
import { ofTypes, targetTable } from "./targets.js";
import { CONVERTERS, OFFICE, PEERS, v8, wasmtime } from "./tools.js";

const PAGE = join(ROOT, "docs/benchmarks.md");
const CHART = join(ROOT, "docs/benchmarks.svg");

function cell(figures, base, limit) {
  if (!figures) return "";
  if (figures.failure) return failureText(figures, limit);
  const { seconds, memory } = figures;
  const ratio = figures !== base && base.seconds ? ` (${times(seconds / base.seconds)})` : "";
  return time(seconds) + ratio + (memory ? `, ${mebibytes(memory)}` : "");
}

export function fileTable(files, limit) {
  const rows = Object.entries(files).map(([name, file]) => {
    const base = file[wasmtime.name];
    const cells = CONVERTERS.map((tool) => cell(file[tool.name], base, limit));
    const traffic = base.failure ? ["", ""] : [mebibytes(base.bytesRead), base.hostCalls];
    return [`\`${name}\``, ...cells, ...traffic];
  });
  return table(["File", ...CONVERTERS.map(({ name }) => name), "Read", "Host calls"], rows);
}

function folderTable(folder) {
  const rows = PEERS.map((peer) => {
    const cells = [["pdf"], OFFICE].map((types) => {
      const files = ofTypes(folder, types);
      const { mean, count, wins } = meanRatio(files, peer, v8);
      if (count === 0) return files[0]?.[peer.name]?.failure ?? "";
      return `${times(mean)}; the peer is faster on ${wins} of ${count}`;
    });
    return [peer.name, ...cells];
  });
  return table(["Time over Satchel's under V8", "PDF", "Office"], rows);
}

function pagesTable({ count, seconds }) {
  const rows = Object.entries(seconds).map(([name, figure]) => [name, time(figure)]);
  return table(["Renderer", `CPU for the median of ${count} first pages`], rows);
}

function queryTable(engines) {
  const rows = Object.entries(engines).map(([name, it]) => [name, it.failure ?? time(it.seconds)]);
  return table(["Engine", "CPU from `rows1m.csv` to a grouped sum"], rows);
}

function ocrTable(engines) {
  const rows = engines.map(({ name, f1, order, seconds, ratio, memory }) => [
    ...[name, f1, order],
    `${time(seconds)} (${times(ratio)})`,
    mebibytes(memory),
  ]);
  return table(["Engine", "F1", "Order", "CPU for the median page", "Most memory"], rows);
}

function layoutTable(converters) {
  const rows = Object.entries(converters).map(([name, { order, tables, headings }]) => [
    name,
    ...[order, tables, headings].map((score) => score.toFixed(3)),
  ]);
  return table(["Converter", "Reading order", "Tables", "Headings"], rows);
}

function qualityTable(quality) {
  const rows = Object.entries(quality).map(([name, { failure, pdf, all, tables }]) => [
    name,
    ...[pdf, all, tables].map((score) => failure ?? score),
  ]);
  return table(["Converter", "Corpus, PDF", "Corpus, all", "ICDAR 2013 tables, F1"], rows);
}

function machine() {
  const peers = PEERS.map(({ name, version }) => `${name} ${version ?? "(missing)"}`);
  const hardware = `${cpus().length} cores of ${cpus()[0].model.trim()}`;
  const memory = `${rounded(totalmem() / 2 ** 30)} GiB`;
  return `Measured on ${hardware} with ${memory}, Linux, Node ${process.versions.node}; ${peers.join(", ")}.`;
}

/** By the name of each block's place in the page. */
export function blocks(results, limit) {
  const { manuals, large, folder, quality } = results;
  const all = {
    targets: targetTable(results),
    files: (manuals || large) && fileTable({ ...manuals, ...large }, limit),
    folder: folder && folderTable(folder),
    pages: results.pages && pagesTable(results.pages),
    query: results.query && queryTable(results.query),
    ocr: results.ocr && ocrTable(results.ocr),
    layout: results.layout && layoutTable(results.layout),
    quality: quality && qualityTable(quality),
    sessions: results.sessions?.table,
    servers: results.servers?.table.trim(),
    machine: machine(),
  };
  return Object.fromEntries(Object.entries(all).filter(([, text]) => text));
}

export function writePage(results, limit) {
  const texts = blocks(results, limit);
  const filled = readFileSync(PAGE, "utf8").replace(
    /<!-- (\w+) -->\n.*?<!-- end -->/gs,
    (old, name) => (texts[name] ? `<!-- ${name} -->\n${texts[name]}\n<!-- end -->` : old),
  );
  writeFileSync(PAGE, filled);
  if (results.manuals && results.large) {
    writeFileSync(CHART, chart({ ...results.manuals, ...results.large }, limit));
  }
}
