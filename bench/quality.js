// Scores each converter's Markdown with the scorers beside the checkout.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { SHARED, WORK } from "./install.js";
import { absence, takes } from "./race.js";
import { CLI, PEERS } from "./tools.js";

const SETS = ["corpus", "tables"].map((name) => join(SHARED, name));
/** As long as the scorers give Satchel, in seconds. */
const LIMIT = 30;

function scores(command) {
  const [corpus, tables] = SETS.map((set) => {
    const args = [join(set, "score.py"), "--stdout", "--", ...command];
    return spawnSync("python3", args, { encoding: "utf8" }).stdout;
  });
  const [passed, failed] = corpus.match(/^(\d+) passed, (\d+) failed/m).slice(1);
  return {
    pdf: corpus.match(/^pdf +(\d+\/\d+)/m)[1],
    all: `${passed}/${Number(passed) + Number(failed)}`,
    tables: tables.match(/^F1 (\S+)/m)[1],
  };
}

function scoredFiles(set) {
  const cases = JSON.parse(readFileSync(join(set, "cases.json"), "utf8"));
  return cases.map(({ file }) => join(set, file));
}

/** Converts in one process, since loading a peer for each file would take far longer. */
async function replayCommand(peer) {
  const saved = join(WORK, "markdown", `${peer.name}-${peer.version}`);
  for (const path of SETS.flatMap(scoredFiles)) {
    if (!takes(peer, path) || existsSync(saved + path)) continue;
    const { failure, output } = await peer.run(path, { limit: LIMIT, keep: true });
    if (failure) continue;
    mkdirSync(dirname(saved + path), { recursive: true });
    writeFileSync(saved + path, output);
  }
  return ["sh", "-c", 'cat "$0$1"', saved, "{}"];
}

export async function quality(options) {
  if (!SETS.every(existsSync)) return;
  const results = { Satchel: scores([CLI, "convert", "{}"]) };
  for (const peer of PEERS) {
    const failure = absence(peer, options);
    results[peer.name] = failure ? { failure } : scores(await replayCommand(peer));
  }
  return results;
}
