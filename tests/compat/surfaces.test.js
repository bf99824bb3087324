import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { SURFACES } from "./support/surfaces.js";

const without = (lines, others) => lines.filter((line) => !others.includes(line));

for (const { name, snapshot, read } of SURFACES) {
  test(`the ${name} surface is that of its snapshot`, async () => {
    const [promised, present] = [readFileSync(snapshot, "utf8").trim().split("\n"), await read()];
    const [gone, added] = [without(promised, present), without(present, promised)];
    const changes = [...gone.map((line) => `- ${line}`), ...added.map((line) => `+ ${line}`)];
    assert.equal(gone.length, 0, `Programs may rely on the lines with "-":\n${changes.join("\n")}`);
    const advice = 'Each new line is a promise. If it is meant, run "node tests/compat/update.js"';
    assert.equal(added.length, 0, `${advice}:\n${changes.join("\n")}`);
  });
}
