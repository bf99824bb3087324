// What the first file costs: on the command line, in a new Node process, and in a new workerd.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pdf } from "../tests/js/support/fixtures.js";
import { scratchFolder } from "../tests/js/support/helpers.js";
import { bundle, startWorkerd } from "../tests/js/support/workerd.js";
import { MANUALS, ROOT } from "./install.js";
import { largeFile } from "./large/index.js";
import { race } from "./race.js";
import { FIRST_CALLS, pdftotext, wasmtime } from "./tools.js";
import { cpuSeconds } from "./worker.js";

/** A start is short and varies much, so it gets more rounds than were asked for. */
const moreRounds = (options, factor) => ({ ...options, rounds: factor * options.rounds + 1 });

function tenPages() {
  const [manual, path] = [join(MANUALS, "R-intro.pdf"), join(scratchFolder(), "ten.pdf")];
  const cut = () => spawnSync("qpdf", ["--empty", "--pages", manual, "11-20", "--", path]);
  if (existsSync(manual) && cut().status === 0) return { path, source: "of `R-intro.pdf`" };
  return { path: largeFile("text2000.pdf", 10 / 2000), source: "of `text2000.pdf`" };
}

export async function first(options) {
  const { path, source } = tenPages();
  return { source, libraries: await race(path, FIRST_CALLS, moreRounds(options, 2)) };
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

/** Those of the package's components that a bundle does not hold. */
function lacking(bundled) {
  const wasmIn = (folder) =>
    readdirSync(folder, { recursive: true }).filter((it) => it.endsWith(".wasm"));
  const components = wasmIn(join(ROOT, "host/js/generated")).map((path) => path.split("/")[0]);
  const isHeld = (name) => wasmIn(bundled).some((file) => file.includes(`-${name}.`));
  return [...new Set(components)].filter((name) => !isHeld(name));
}

export async function startup(options) {
  const page = join(scratchFolder(), "page.pdf");
  writeFileSync(page, pdf("One page"));
  const cli = await race(page, [wasmtime, pdftotext], moreRounds(options, 6));
  const bundled = await bundle(join(ROOT, "examples/worker"));
  const seconds = [];
  while (seconds.length < options.rounds) seconds.push(await workerSeconds(bundled));
  return { cli, worker: { seconds, lacks: lacking(bundled) } };
}
