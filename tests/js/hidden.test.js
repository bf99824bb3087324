// Hidden text and tracked changes, from the option to the model.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { convert, createSatchel, memoryStores } from "satchel-wasm";
import { CLI } from "../serve/support/server.js";
import { pdf } from "./support/fixtures.js";
import { run, scratchFolder } from "./support/helpers.js";

// The line ends its string, and goes on in white.
const WHITE = pdf({ lines: ["Pay 840.) ' 1 g (Pay 615."] });
const REDLINE = String.raw`{\rtf1 Pay {\deleted 840}{\revised 615}.\par}`;

test("a model that is sent the PDF itself is told of its hidden text", async (t) => {
  const satchel = createSatchel(memoryStores());
  t.after(() => satchel.close());
  const session = satchel.session("s1");
  const { uploadId, warnings } = await session.uploads.add(WHITE, { filename: "a.pdf" });
  assert.deepEqual(
    warnings.map(({ code }) => code),
    ["hidden-text"],
  );
  const history = [{ role: "user", content: [{ type: "upload", uploadId }] }];
  const request = JSON.stringify(await session.forModel(history, { provider: "anthropic" }));
  assert.match(request, /application\/pdf.*text that a person who opens it cannot see/);
  const { text } = await session.tools.call("read_upload", { upload: uploadId });
  assert.ok(text.includes("840") && !text.includes("615"), text);
});

test("the library and the command line take both options", async () => {
  const path = join(scratchFolder(), "file");
  for (const [file, name, flag, value, expected] of [
    [WHITE, "hiddenText", "--hidden-text", "keep", "<hidden>Pay 615.</hidden>"],
    [REDLINE, "revisions", "--revisions", "show", "Pay <del>840</del><ins>615</ins>."],
    [REDLINE, "revisions", "--revisions", "reject", "Pay 840."],
  ]) {
    const { markdown } = await convert(Buffer.from(file), { [name]: value });
    assert.ok(markdown.includes(expected), markdown);
    writeFileSync(path, file);
    assert.equal(await run(CLI, ["convert", path, flag, value]), markdown);
  }
});
