import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pdf } from "../js/support/fixtures.js";
import { run } from "../js/support/helpers.js";
import { samplesOf } from "../js/support/samples.js";
import { sourceFolder } from "./sources.js";

const PRINTED = {
  "providers.md": /outcome: 'file'[\s\S]*application\/pdf/,
  "protocols.md": /type: 'send_file'[\s\S]*\nsatchel:/,
  "blocks.md":
    /^paragraph 1 First page\nparagraph 2 Second page\n\[ 1, 2 \][\s\S]*page: 2, left: 72,/,
  "making.md": /^joined.pdf \d+/,
  "tools.md": /^10 Page 2 of report.pdf, which has 2. document/,
};

for (const [page, printed] of Object.entries(PRINTED)) {
  test(`the samples of docs/${page} run`, async (context) => {
    const cwd = sourceFolder(context);
    writeFileSync(join(cwd, "sample.mjs"), samplesOf(`docs/${page}`, "js").join("\n"));
    writeFileSync(join(cwd, "report.pdf"), pdf("First page", "Second page"));
    assert.match(await run(process.execPath, ["sample.mjs"], { cwd }), printed);
  });
}
