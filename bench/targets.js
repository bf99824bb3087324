// Each target, with its figure and whether it is met.

import { MIB, meanRatio, mebibytes, rounded, table, time, times } from "./figures.js";
import * as tools from "./tools.js";

const { anydocWasm, floor, pdftotext, suspending, tenPages, v8, wasmtime } = tools;

const ratio = (file, tool, base) => file?.[tool.name]?.seconds / file?.[base.name]?.seconds;
const memory = (file) => file?.[wasmtime.name]?.memory;

export function ofTypes(files, types) {
  const named = Object.entries(files ?? {});
  return named.filter(([path]) => types.includes(tools.typeOf(path))).map(([, file]) => file);
}

/** `checks` are pairs of a lesser and a greater figure. Without them all, there is no verdict. */
function row(measure, target, figure, ...checks) {
  if (!checks.flat().every(Number.isFinite)) return [measure, target, "", "no figure"];
  const verdict = checks.every(([less, more]) => less <= more) ? "met" : "**missed**";
  return [measure, target, figure, verdict];
}

function manualRows({ manuals }) {
  const file = manuals?.["fullrefman.pdf"];
  const [lead, underV8] = [ratio(file, pdftotext, wasmtime), ratio(file, v8, wasmtime)];
  const share = 100 * ratio(file, tenPages, wasmtime);
  return [
    row(
      "`fullrefman.pdf` under wasmtime",
      "5× as fast as `pdftotext`, in 32 MiB",
      `${times(lead)}, ${mebibytes(memory(file))}`,
      [5, lead],
      [memory(file), 32 * MIB],
    ),
    row(
      "The same under V8",
      "1.5× wasmtime's time",
      `${times(underV8)} (${times(ratio(file, suspending, wasmtime))} if it must be able to wait)`,
      [underV8, 1.5],
    ),
    row("Ten pages from its middle", "5% of the time of the whole", `${rounded(share)}%`, [
      share,
      5,
    ]),
  ];
}

function folderRows({ folder }) {
  const against = (kind, types, target) => {
    const { mean, count } = meanRatio(ofTypes(folder, types), anydocWasm, v8);
    const figure = `${times(mean)} on ${count} files`;
    return row(`Corpus, ${kind}`, `${target}× as fast as anydoc-wasm`, figure, [target, mean]);
  };
  return [against("PDF", ["pdf"], 2), against("Office", tools.OFFICE, 1)];
}

function floorRows({ large }) {
  return ["rows200k.xlsx", "long.docx"].map((name) => {
    const file = large?.[name];
    const [underV8, underWasmtime] = [v8, wasmtime].map((tool) => ratio(file, tool, floor));
    const target = "2.5× a bare zip + quick-xml scan, in 32 MiB";
    const figure = `${times(underV8)} (${times(underWasmtime)} under wasmtime), ${mebibytes(memory(file))}`;
    const checks = [underV8, underWasmtime].map((cost) => [cost, 2.5]);
    return row(`\`${name}\``, target, figure, ...checks, [memory(file), 32 * MIB]);
  });
}

function scaleRows({ scale }) {
  const tenfold = (name, room, roomText) => {
    const { once, tenfold } = scale?.[name] ?? {};
    const [growth, peak] = [tenfold?.seconds / once?.seconds, tenfold?.memory];
    const figure = `${times(growth)}, ${mebibytes(peak)}`;
    const target = `12× the time, in ${roomText}`;
    return row(`\`${name}\`, ten times as long`, target, figure, [growth, 12], [peak, room]);
  };
  const strings = scale?.sharedStrings;
  return [
    tenfold("text2000.pdf", 64 * MIB, "64 MiB"),
    tenfold(
      "rows200k.xlsx",
      16 * MIB + strings,
      `16 MiB + ${mebibytes(strings)} of shared strings`,
    ),
  ];
}

function otherRows({ model, startup, size }) {
  const start = ratio(startup?.cli, wasmtime, pdftotext);
  const worker = startup?.worker.seconds;
  return [
    row(
      "`forModelStream` with 16 MiB of documents",
      "8 MiB",
      `${mebibytes(model?.memory)} for ${mebibytes(model?.sent)}`,
      [model?.memory, 8 * MIB],
      [15.8 * MIB, model?.sent],
    ),
    row(
      "The command line on one page, code cached",
      "2× the time of `pdftotext`",
      `${times(start)} (${time(startup?.cli[wasmtime.name].seconds)})`,
      [start, 2],
    ),
    row("Start of the example Worker, with workerd's own", "1 s", time(worker), [worker, 1]),
    row("`converter` and `files`, gzipped", "4.5 MB", `${rounded(size?.bytes / 1e6)} MB`, [
      size?.bytes,
      4.5e6,
    ]),
  ];
}

export function targetTable(results) {
  const groups = [manualRows, folderRows, floorRows, scaleRows, otherRows];
  const rows = groups.flatMap((group) => group(results));
  return table(["Measure", "Target", "Figure", "Verdict"], rows);
}
