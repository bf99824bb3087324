import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pdf } from "../js/support/fixtures.js";
import { ROOT, run } from "../js/support/helpers.js";
import { sourceFolder } from "./sources.js";

const PRINTED = {
  "providers.md": /outcome: 'file'[\s\S]*application\/pdf/,
  "protocols.md": /type: 'send_file'[\s\S]*\nsatchel:/,
  "tools.md": /^5 Page 2 of report.pdf, which has 2. document/,
};

for (const [page, printed] of Object.entries(PRINTED)) {
  test(`the samples of docs/${page} run`, async (context) => {
    const blocks = readFileSync(join(ROOT, "docs", page), "utf8").matchAll(/```js\n(.*?)```/gs);
    const cwd = sourceFolder(context);
    writeFileSync(join(cwd, "sample.mjs"), [...blocks].map(([, code]) => code).join("\n"));
    writeFileSync(join(cwd, "report.pdf"), pdf("First page", "Second page"));
    assert.match(await run(process.execPath, ["sample.mjs"], { cwd }), printed);
  });
}
