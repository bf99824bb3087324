// A file of its own, since an instance keeps the cap that it was made with.
import assert from "node:assert/strict";
import { test } from "node:test";
import { configureRuntime, convert, createSatchel, memoryStores, runtimeStats } from "satchel-wasm";
import { pdf, png } from "./support/fixtures.js";

configureRuntime({ maxMemoryBytes: 8 << 20 });

const TOO_BIG = png(1500, 1500);
// Past the cap, so that the decoder runs into it rather than keep within it.
const limits = { maxImageMemory: 1 << 30 };

test("the converter is loaded only when a file reaches it", async () => {
  const preprocessors = [{ name: "own", mimeTypes: ["*/*"], process: () => ({ markdown: "own" }) }];
  assert.equal((await convert(pdf("text"), { preprocessors })).markdown.trim(), "own");
  assert.equal(runtimeStats().converterInstances, 0);
});

test("a converter that runs out of memory fails that file alone, and is replaced", async () => {
  const { uploads } = createSatchel({ ...memoryStores(), limits }).session("s");
  const { status, error } = await uploads.add(TOO_BIG);
  assert.deepEqual([status, error.code], ["failed", "limit-exceeded"]);
  assert.match((await uploads.add(pdf("The next file."))).extractedContent, /The next file/);
  assert.equal(runtimeStats().converterInstances, 2);
  await assert.rejects(convert(TOO_BIG, { images: true, limits }), { code: "limit-exceeded" });
  assert.match((await convert(pdf("And the next."))).markdown, /And the next/);
});
