import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { SURFACES } from "./support/surfaces.js";

const without = (lines, others) => lines.filter((line) => !others.includes(line));

for (const { name, snapshot, read } of SURFACES) {
  test(`nothing of the ${name} surface is gone or changed`, async (t) => {
    const [promised, present] = [readFileSync(snapshot, "utf8").trim().split("\n"), await read()];
    const [gone, added] = [without(promised, present), without(present, promised)];
    const changes = [...gone.map((line) => `- ${line}`), ...added.map((line) => `+ ${line}`)];
    assert.equal(gone.length, 0, `Programs may rely on the lines with "-":\n${changes.join("\n")}`);
    if (added.length > 0)
      t.diagnostic(`${added.length} lines are new: run "node tests/compat/update.js".`);
  });
}
