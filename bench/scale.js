// Does the same work on a file and on one ten times as long, in turns.

import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { scratchFolder } from "../tests/js/support/helpers.js";
import { countOf, largeFile } from "./large/index.js";
import { race } from "./race.js";
import { groupedSum, node, stopWorkers, wasmtime } from "./tools.js";

const [PDF, REVISED, WORKBOOK] = ["text2000.pdf", "revised2000.pdf", "rows200k.xlsx"];
/** Rare as a phrase and common as words, so that every passage is ranked. */
const QUERY = "lighthouse barometer salvage";
const SQL = { files: [WORKBOOK], tool: "query_upload", input: { sql: groupedSum(WORKBOOK) } };

/** `scale` is that of the shorter files. Without a `tool`, the first is converted. */
const WORKS = {
  pdf: { files: [PDF], scale: 0.15 },
  workbook: { files: [WORKBOOK], scale: 0.1 },
  search: { files: [PDF], scale: 0.1, tool: "search_upload", input: { query: QUERY } },
  firstSql: { ...SQL, scale: 0.05, isFirstUse: true },
  sql: { ...SQL, scale: 0.1 },
  compare: {
    files: [PDF, REVISED],
    scale: 0.1,
    tool: "compare_uploads",
    input: { upload: PDF, with: REVISED },
  },
};

/** A first query leaves the values beside the upload, so each needs a session of its own. */
function copyOf(folder) {
  const copy = scratchFolder();
  cpSync(folder, copy, { recursive: true, preserveTimestamps: true });
  return copy;
}

async function side(name, paths, { tool, input, isFirstUse }) {
  if (!tool) return { name, run: () => wasmtime.run(paths[0]) };
  const folder = scratchFolder();
  const { failure, reason } = await node.ask({ name: "upload", folder, paths });
  if (failure) throw new Error(`The upload for ${tool} ${failure}. ${reason ?? ""}`);
  const run = () =>
    node.ask({ name: "tool", folder: isFirstUse ? copyOf(folder) : folder, tool, input });
  return { name, needsWarming: true, run };
}

function sharedStringBytes(workbook) {
  const script = `import re, sys, zipfile
print(len(re.sub(rb"<[^>]*>", b"", zipfile.ZipFile(sys.argv[1]).read("xl/sharedStrings.xml"))))`;
  return Number(execFileSync("python3", ["-c", script, workbook]));
}

export async function scale(options) {
  const results = {};
  for (const [name, work] of Object.entries(WORKS)) {
    console.error(`  ${name}`);
    const paths = (factor) => work.files.map((file) => largeFile(file, factor * work.scale));
    const sides = [await side("once", paths(1), work), await side("tenfold", paths(10), work)];
    const count = countOf(work.files[0], work.scale);
    results[name] = { count, ...(await race(work.files[0], sides, { ...options, warmings: 2 })) };
    stopWorkers();
  }
  const sharedStrings = sharedStringBytes(largeFile(WORKBOOK, 10 * WORKS.workbook.scale));
  return { ...results, sharedStrings };
}
