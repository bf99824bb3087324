// Turns the results of sections into Markdown tables.

import { failureText, mebibytes, spread, table, time, times } from "./figures.js";
import { meanRatios, ratios } from "./statistics.js";
import { ofTypes } from "./targets.js";
import { CONVERTERS, NATIVE_PEERS, OFFICE, PEERS, v8, WORKER_PEERS, wasmtime } from "./tools.js";

function cell(figures, text) {
  if (!figures) return "";
  return figures.failure ? failureText(figures) : text(figures);
}

const timeCell = (figures) => cell(figures, ({ seconds }) => spread(seconds, time));

function byFile(files, tools, write) {
  const row = ([name, file]) => [`\`${name}\``, ...tools.map((tool) => write(file[tool.name]))];
  return table(["File", ...tools.map(({ name }) => name)], Object.entries(files).map(row));
}

export const everyTime = (files) => byFile(files, CONVERTERS, timeCell);
const workers = (files) => byFile(files, [v8, ...WORKER_PEERS], timeCell);
const native = (files) => byFile(files, [wasmtime, ...NATIVE_PEERS], timeCell);
const memory = (files) =>
  byFile(files, CONVERTERS, (it) =>
    it?.memory ? mebibytes(it.memory, { isBare: true }) : it ? "–" : "",
  );

function traffic(files) {
  const rows = Object.entries(files).map(([name, { [wasmtime.name]: own }]) => [
    `\`${name}\``,
    cell(own, ({ bytesRead }) => mebibytes(bytesRead)),
    cell(own, ({ hostCalls }) => hostCalls.toLocaleString("en")),
  ]);
  return table(["File", "Read", "Host calls"], rows);
}

function folder(files) {
  const rows = PEERS.map((peer) => {
    const cells = [["pdf"], OFFICE].map((types) => {
      const some = ofTypes(files, types);
      const { means, count, wins } = meanRatios(some, peer, v8);
      if (count === 0) return cell(some.find((file) => file[peer.name])?.[peer.name], () => "");
      return `${spread(means, times)}; the peer is faster on ${wins} of ${count}`;
    });
    return [peer.name, ...cells];
  });
  return table(["Time over Satchel's under V8", "PDF", "Office"], rows);
}

function first({ source, libraries }) {
  const rows = Object.entries(libraries).map(([name, figures]) => [
    name,
    cell(figures, ({ clock }) => spread(clock, time)),
    timeCell(figures),
  ]);
  return table([`Ten pages ${source}`, "By the clock", "CPU time"], rows);
}

const SCALED = {
  pdf: ["Converting a PDF, under wasmtime", "pages"],
  workbook: ["Converting a workbook, under wasmtime", "rows"],
  search: ["`search_upload`", "pages"],
  firstSql: ["`query_upload`, the first on a workbook", "rows"],
  sql: ["`query_upload`, a later one", "rows"],
  compare: ["`compare_uploads`", "pages"],
};

function scale(works) {
  const rows = Object.entries(SCALED).map(([name, [title, unit]]) => {
    const { count, once, tenfold } = works[name];
    return [title, `${count.toLocaleString("en")} ${unit}`, timeCell(once), timeCell(tenfold)];
  });
  return table(["Work", "Size", "CPU time", "At ten times the size"], rows);
}

function pages({ count, seconds }) {
  const rows = Object.entries(seconds).map(([name, figures]) => [name, spread(figures, time)]);
  return table(["Renderer", `CPU for the median of ${count} first pages`], rows);
}

function query({ count, engines }) {
  const rows = Object.entries(engines).map(([name, figures]) => [name, timeCell(figures)]);
  return table(
    ["Engine", `CPU from ${count.toLocaleString("en")} rows of CSV to a grouped sum`],
    rows,
  );
}

function ocr(engines) {
  const rows = engines.map(({ name, f1, order, seconds, memory }) => [
    ...[name, f1, order],
    spread(seconds, time),
    spread(ratios(seconds, engines[0].seconds), times),
    mebibytes(memory),
  ]);
  return table(
    ["Engine", "F1", "Order", "CPU for a page", "Over the first's", "Most memory"],
    rows,
  );
}

function layout(converters) {
  const rows = Object.entries(converters).map(([name, { order, tables, headings }]) => [
    name,
    ...[order, tables, headings].map((score) => score.toFixed(3)),
  ]);
  return table(["Converter", "Reading order", "Tables", "Headings"], rows);
}

function quality(converters) {
  const rows = Object.entries(converters).map(([name, { failure, pdf, all, tables }]) => [
    name,
    ...[pdf, all, tables].map((score) => failure ?? score),
  ]);
  return table(["Converter", "Corpus, PDF", "Corpus, all", "ICDAR 2013 tables, F1"], rows);
}

export function peers() {
  const row = ({ name, from, version, output }) => [
    name,
    `\`${from}\` ${version ?? "(missing)"}`,
    output,
  ];
  return table(["Peer", "Package", "Output"], PEERS.map(row));
}

const printed = (result) => result.table.trim();

/** Those that `manuals` and `large` fill together. */
export const FILE_TABLES = { workers, native, memory, traffic };
/** Each has the name of its section. */
export const SECTION_TABLES = {
  ...{ folder, first, scale, pages, query, ocr, layout, quality },
  sessions: printed,
  servers: printed,
};
