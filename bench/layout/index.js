// Scores converters on generated pages whose truth is known.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { absence } from "../race.js";
import { CLI, NATIVE_PEERS } from "../tools.js";
import { documentOf } from "./documents.js";
import { print } from "./print.js";
import { score } from "./score.js";

/** The first seed of each set. Nobody looks at a watched page, or at what is made of it. */
export const SETS = { tuned: 0, watched: 90_000 };
/** A multiple of 18, which is each kind of page by each printer. */
const PAGES = 270;
export const MEASURES = ["order", "tables", "headings"];

export async function pagesOf(set, count = PAGES) {
  const documents = Array.from({ length: count }, (_, index) => documentOf(SETS[set] + index));
  await print(documents);
  return documents;
}

export const satchel = async (path) => (await promisify(execFile)(CLI, ["convert", path])).stdout;

export async function scoresOf(documents, convert) {
  const scores = [];
  for (const document of documents) scores.push(score(document, await convert(document.path)));
  return scores;
}

export function means(scores) {
  const mean = (measure) => {
    const known = scores.map((it) => it[measure]).filter((it) => it !== undefined);
    return known.reduce((sum, it) => sum + it, 0) / known.length;
  };
  return Object.fromEntries(MEASURES.map((measure) => [measure, mean(measure)]));
}

export async function layout(options) {
  const [tuned, watched] = [await pagesOf("tuned"), await pagesOf("watched")];
  const results = {
    "Satchel, on the pages that it was tuned on": means(await scoresOf(tuned, satchel)),
    Satchel: means(await scoresOf(watched, satchel)),
  };
  for (const peer of NATIVE_PEERS.filter(({ name }) => ["pymupdf4llm", "anydoc"].includes(name))) {
    if (absence(peer, options)) continue;
    const convert = async (path) => (await peer.run(path, { keep: true })).output ?? "";
    results[peer.name] = means(await scoresOf(watched, convert));
  }
  return results;
}
