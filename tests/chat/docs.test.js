import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../js/support/helpers.js";
import { samplesOf } from "../js/support/samples.js";

const SOURCES = {
  "docs/ai-sdk.md": [
    "tests/chat/worker/assistant.ts",
    "tests/chat/client.test.js",
    "tests/chat/ai-sdk.test.js",
    "tests/chat/ag-ui.test.js",
  ],
  "docs/preprocessors.md": [
    "examples/chat/server/ocr.ts",
    "examples/chat/server/avif.ts",
    "host/rust/src/preprocessor.rs",
    "examples/preprocessor/src/lib.rs",
    "examples/preprocessor/compose.wac",
  ],
};

const read = (path) => readFileSync(join(ROOT, path), "utf8");

/** Without white space, the marks of doc comments, and the lines that a doc test hides. */
const bare = (code) => code.replace(/\/\/\/\s+# .*|\/\/\/|\s/g, "");

for (const [page, sources] of Object.entries(SOURCES)) {
  test(`the samples of ${page} are taken from their sources`, () => {
    const samples = samplesOf(page, "js", "ts", "rust", "wac");
    assert.equal(samples.length, sources.length);
    for (const [index, sample] of samples.entries()) {
      assert.ok(
        bare(read(sources[index])).includes(bare(sample)),
        `${sources[index]} lacks\n${sample}`,
      );
    }
  });
}
