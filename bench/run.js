// Measures Satchel beside other converters. docs/benchmarks.md has the method.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { ROOT, WORK } from "./install.js";
import { blocks, machine, writePage } from "./report.js";
import { SECTIONS, USUAL } from "./sections.js";
import { everyTime } from "./tables.js";
import { CLI, PEERS, stopWorkers } from "./tools.js";

const USAGE = `cargo xtask bench [FOLDER] [OPTIONS]

  FOLDER           Everyday files, such as ../shared/corpus
  --large FOLDER   Large files of your own, in place of the generated ones
  --only LIST      Of ${Object.keys(SECTIONS).join(",")}; those after size run only when named
  --without LIST   Of ${PEERS.map(({ name }) => name).join(",")}
  --rounds N       Runs of each tool on a file; a slow peer gets fewer (5)
  --limit SECONDS  CPU time that a peer may take for a file (5)
  --write          Put each section's latest results into docs/benchmarks.md`;
const LATEST = join(WORK, "latest.json");

function readOptions() {
  const text = (value) => ({ type: "string", default: value });
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      large: { type: "string" },
      only: text(Object.keys(USUAL).join()),
      without: text(""),
      rounds: text("5"),
      limit: text("5"),
      write: { type: "boolean" },
    },
  });
  const list = (names) => names.split(",").filter(Boolean);
  const [only, without] = [values.only, values.without].map(list);
  const [rounds, limit] = [values.rounds, values.limit].map((figure) => Math.ceil(figure));
  const [folder, large] = [positionals[0], values.large].map((path) => path && resolve(path));
  const wrong = [
    ...only.filter((name) => !(name in SECTIONS)),
    ...without.filter((name) => !PEERS.some((peer) => peer.name === name)),
    ...[folder, large].filter((path) => path && !existsSync(path)),
  ];
  if (wrong.length > 0) throw new Error(`There is no ${wrong.join(" and no ")}.`);
  if (!(rounds > 0 && limit > 0)) throw new Error("--rounds and --limit take a number above 0.");
  return { folder, large, only, without, rounds, limit, enough: limit / 4, write: values.write };
}

const latest = () => (existsSync(LATEST) ? JSON.parse(readFileSync(LATEST, "utf8")) : {});

async function measure(options) {
  // Fills the cache of compiled code.
  for (const flags of [[], ["--interruptible"]])
    execFileSync(CLI, ["convert", join(ROOT, "samples/report.pdf"), ...flags]);
  mkdirSync(WORK, { recursive: true });
  const records = {};
  for (const name of options.only) {
    console.error(`Measuring: ${name}`);
    const start = performance.now();
    let result;
    try {
      result = await SECTIONS[name](options);
    } finally {
      stopWorkers();
    }
    if (!result) {
      console.error("  Skipped: its files are missing.");
      continue;
    }
    console.error(`  Done in ${Math.round((performance.now() - start) / 1000)} s.`);
    records[name] = { machine: machine(), result };
    writeFileSync(LATEST, JSON.stringify({ ...latest(), [name]: records[name] }));
  }
  return records;
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exit(2);
}
const records = await measure(options);
if (records.folder) console.log(`${everyTime(records.folder.result)}\n`);
console.log(Object.values(blocks(records)).join("\n\n"));
if (options.write) writePage(latest());
