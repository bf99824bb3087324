// node tests/scores/layout.js tuned|watched [--pages N] [--min ORDER,TABLES,HEADINGS]
//
// Scores the command line on generated pages. Needs Chromium, LibreOffice and pdfLaTeX. For the
// tuned set it names the worst pages.

import { parseArgs } from "node:util";
import { MEASURES, means, pagesOf, satchel, scoresOf } from "../../bench/layout/index.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { pages: { type: "string" }, min: { type: "string", default: "0,0,0" } },
});
const [set = "tuned"] = positionals;
const documents = await pagesOf(set, values.pages && Number(values.pages));
const scores = await scoresOf(documents, satchel);
const show = (name, score) =>
  console.log(MEASURES.map((it) => `${it} ${score[it]?.toFixed(3) ?? "-    "}`).join("  "), name);

if (set === "tuned") {
  const loss = (at) => MEASURES.reduce((sum, it) => sum + 1 - (scores[at][it] ?? 1), 0);
  const worst = [...scores.keys()].sort((a, b) => loss(b) - loss(a)).slice(0, 30);
  for (const at of worst) show(`${documents[at].kind} ${documents[at].path}`, scores[at]);
  for (const kind of new Set(documents.map((it) => it.kind))) {
    show(kind, means(scores.filter((_, at) => documents[at].kind === kind)));
  }
}
const all = means(scores);
show(`${set}, ${documents.length} pages`, all);
process.exitCode = Number(values.min.split(",").some((least, at) => all[MEASURES[at]] < least));
