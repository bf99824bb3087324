// Each target, with its figure and whether it is met.

import { MIB, mebibytes, percent, rounded, spread, time, times } from "./figures.js";
import { meanRatios, median, ratios, timeRatios } from "./statistics.js";
import * as tools from "./tools.js";

const { anydocWasm, floor, interruptible, pdftotext, suspending, tenPages, unpdf, v8, wasmtime } =
  tools;

const memory = (file) => file?.[wasmtime.name]?.memory;

const asServer = (...ratio) => `; ${spread(timeRatios(...ratio), times)} if interruptible`;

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

function manuals(files) {
  const file = files?.["fullrefman.pdf"];
  const [lead, underV8, waiting, share] = [pdftotext, v8, suspending, tenPages].map((tool) =>
    timeRatios(file, tool, wasmtime),
  );
  return [
    row(
      "`fullrefman.pdf` under wasmtime",
      "10× as fast as native `pdftotext`, in 32 MiB",
      `${spread(lead, times)}, in ${mebibytes(memory(file))}${asServer(file, pdftotext, interruptible)}`,
      [10, median(lead)],
      [memory(file), 32 * MIB],
    ),
    row(
      "The same under V8",
      "1.5× wasmtime's time",
      `${spread(underV8, times)}; ${spread(waiting, times)} if it must be able to wait`,
      [median(underV8), 1.5],
    ),
    row("Ten pages from its middle", "5% of the time of the whole", spread(share, percent), [
      median(share),
      0.05,
    ]),
  ];
}

function large(files) {
  function againstScan(name, most) {
    const file = files?.[name];
    const [cost, underV8] = [wasmtime, v8].map((tool) => timeRatios(file, tool, floor));
    return row(
      `\`${name}\` under wasmtime`,
      `${most}× the time of a bare scan, in 32 MiB`,
      `${spread(cost, times)}, in ${mebibytes(memory(file))}${asServer(file, interruptible, floor)}; ${spread(underV8, times)} under V8`,
      [median(cost), most],
      [memory(file), 32 * MIB],
    );
  }
  const text = files?.["text2000.pdf"];
  const lead = timeRatios(text, pdftotext, wasmtime);
  const calls = files?.["files400.zip"]?.[wasmtime.name]?.hostCalls;
  return [
    row(
      "`text2000.pdf` under wasmtime",
      "4× as fast as native `pdftotext`, in 32 MiB",
      `${spread(lead, times)}, in ${mebibytes(memory(text))}${asServer(text, pdftotext, interruptible)}`,
      [4, median(lead)],
      [memory(text), 32 * MIB],
    ),
    againstScan("rows200k.xlsx", 1.5),
    againstScan("long.docx", 2.5),
    row("Host calls for `files400.zip`", "3,000", calls?.toLocaleString("en"), [calls, 3000]),
  ];
}

function folder(files) {
  const [pdf, office] = [["pdf"], tools.OFFICE].map((types) => {
    const { means, count, wins } = meanRatios(ofTypes(files, types), anydocWasm, v8);
    const figure = `${spread(means, times)}; slower on ${wins} of ${count}`;
    return { mean: median(means), wins, figure };
  });
  return [
    row("Corpus PDFs under V8", "2× as fast as anydoc-wasm", pdf.figure, [2, pdf.mean]),
    row(
      "Corpus Office files under V8",
      "1.6× as fast as anydoc-wasm; slower on 5 at most",
      office.figure,
      [1.6, office.mean],
      [office.wins, 5],
    ),
  ];
}

function first(result) {
  const [own, theirs] = [v8, unpdf].map(({ name }) => result?.libraries[name]);
  const [clock, cpu] = ["clock", "seconds"].map((key) => ratios(theirs?.[key], own?.[key]));
  return [
    row(
      "A new Node process, from import to the Markdown of a ten-page PDF",
      "Faster by the clock than unpdf to plain text",
      `${spread(clock, times)} as fast; ${spread(cpu, times)} by CPU time`,
      [1, median(clock)],
    ),
  ];
}

function startup(result) {
  const start = timeRatios(result?.cli, wasmtime, pdftotext);
  const { seconds, lacks = [] } = result?.worker ?? {};
  return [
    row(
      "The example Worker's start with every component, and workerd's own",
      "300 ms",
      spread(seconds, time) + (lacks.length > 0 ? `, but without ${lacks.join(", ")}` : ""),
      [median(seconds), 0.3],
      [lacks.length, 0],
    ),
    row(
      "The command line on one page, code cached",
      "2× the time of `pdftotext`",
      `${spread(start, times)}: ${spread(result?.cli[wasmtime.name].seconds, time)}`,
      [median(start), 2],
    ),
  ];
}

function scale(result) {
  function tenfold(measure, name, room, roomText) {
    const { once, tenfold } = result?.[name] ?? {};
    const [growth, peak] = [ratios(tenfold?.seconds, once?.seconds), tenfold?.memory];
    const [figure, check] = [spread(growth, times), [median(growth), 12]];
    if (!roomText) return row(measure, "12× the time", figure, check);
    const target = `12× the time, in ${roomText}`;
    return row(measure, target, `${figure}, in ${mebibytes(peak)}`, check, [peak, room]);
  }
  const strings = result?.sharedStrings;
  return [
    tenfold("Converting a PDF ten times as long", "pdf", 64 * MIB, "64 MiB"),
    tenfold(
      "Converting a workbook ten times as long",
      "workbook",
      16 * MIB + strings,
      `16 MiB + ${mebibytes(strings)} of shared strings`,
    ),
    tenfold("Searching ten times the text", "search"),
    tenfold("A first SQL query on ten times the rows", "firstSql"),
    tenfold("A later SQL query on ten times the rows", "sql"),
    tenfold("Comparing ten times the text", "compare"),
  ];
}

const model = (result) => [
  row(
    "`forModelStream` with 16 MiB of documents",
    "8 MiB",
    `${mebibytes(result?.memory)} for ${mebibytes(result?.sent)}`,
    [result?.memory, 8 * MIB],
    [15.8 * MIB, result?.sent],
  ),
];

const size = (result) => [
  row("`converter` and `files`, gzipped", "4.5 MB", `${rounded(result?.bytes / 1e6)} MB`, [
    result?.bytes,
    4.5e6,
  ]),
];

/** From a section's result, if there is one, to its rows. */
export const TARGETS = { manuals, large, folder, first, startup, scale, model, size };
