import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./helpers.js";

/** The code of a page's fenced blocks in these languages, in order. There must be some. */
export function samplesOf(page, ...languages) {
  const blocks = readFileSync(join(ROOT, page), "utf8").matchAll(/^```(\w*)\n(.*?)^```/gms);
  const samples = [...blocks].filter(([, language]) => languages.includes(language));
  assert.ok(samples.length > 0, `${page} has no sample in ${languages.join(" or ")}.`);
  return samples.map(([, , code]) => code);
}
