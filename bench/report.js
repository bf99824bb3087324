// Fills the blocks of docs/benchmarks.md. Each section's record is its `result` and its `machine`.

import { readFileSync, writeFileSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { join } from "node:path";
import { chart } from "./chart.js";
import { rounded, table } from "./figures.js";
import { ROOT } from "./install.js";
import { FILE_TABLES, peers, SECTION_TABLES } from "./tables.js";
import { TARGETS } from "./targets.js";

const PAGE = join(ROOT, "docs/benchmarks.md");
const CHART = join(ROOT, "docs/benchmarks.svg");
const BLOCK = /<!-- (\w+) -->\n(.*?)<!-- end -->/gs;
const ELSEWHERE = "; measured on ";

export function machine() {
  const hardware = `${cpus().length} cores of ${cpus()[0].model.trim()}`;
  return `${hardware} with ${rounded(totalmem() / 2 ** 30)} GiB, Linux, Node ${process.versions.node}`;
}

const signed = (text, ...machines) =>
  `${text}\n\nMeasured on ${[...new Set(machines)].join(", and on ")}.`;

/** The rows of a targets block by their measure, each with its machine. */
function rowsOf(block) {
  const usual = block.match(/^Measured on (.*)\.$/m)?.[1];
  const rows = [...block.matchAll(/^\| (.*) \|$/gm)].map(([, line]) => {
    const [measure, target, text, verdict] = line.split(" | ");
    const [figure, machine = usual] = text.split(ELSEWHERE);
    return [measure, { cells: [measure, target, figure, verdict], machine }];
  });
  return new Map(rows);
}

/** A section without a record keeps the rows that it has in the `old` block. */
function targets(records, old) {
  const kept = rowsOf(old);
  const rows = Object.entries(TARGETS)
    .flatMap(([name, rowsFor]) => {
      const { result, machine } = records[name] ?? {};
      return rowsFor(result).map((cells) => (result ? { cells, machine } : kept.get(cells[0])));
    })
    .filter(Boolean);
  if (rows.length === 0) return;
  const usual = rows[0].machine;
  const lines = rows.map(({ cells, machine }) =>
    machine === usual ? cells : cells.with(2, cells[2] + ELSEWHERE + machine),
  );
  return signed(table(["Measure", "Target", "Figure", "Verdict"], lines), usual);
}

const largeFiles = ({ manuals, large }) => ({ ...manuals?.result, ...large?.result });

/** By the name of each block's place in the page. */
export function blocks(records, oldTargets = "") {
  const all = { targets: targets(records, oldTargets) };
  const machines = [records.manuals, records.large].filter(Boolean).map((it) => it.machine);
  for (const [name, write] of machines.length > 0 ? Object.entries(FILE_TABLES) : []) {
    all[name] = signed(write(largeFiles(records)), ...machines);
  }
  for (const [name, write] of Object.entries(SECTION_TABLES)) {
    if (records[name]) all[name] = signed(write(records[name].result), records[name].machine);
  }
  return Object.fromEntries(Object.entries(all).filter(([, text]) => text));
}

export function writePage(records) {
  const page = readFileSync(PAGE, "utf8");
  const oldTargets = [...page.matchAll(BLOCK)].find(([, name]) => name === "targets")?.[2];
  const texts = { ...blocks(records, oldTargets), peers: peers() };
  const fill = (old, name) =>
    texts[name] ? `<!-- ${name} -->\n${texts[name]}\n<!-- end -->` : old;
  writeFileSync(PAGE, page.replace(BLOCK, fill));
  if (records.manuals && records.large) writeFileSync(CHART, chart(largeFiles(records)));
}
