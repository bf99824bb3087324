// The package's own bindings, beside what the other tests cross them with.
import assert from "node:assert/strict";
import { test } from "node:test";
import { convert, createSatchel, memoryStores, runtimeStats } from "satchel-wasm";

const echoing = (result) => ({
  preprocessors: [{ name: "echo", mimeTypes: ["*/*"], process: result }],
});

test("text of any script crosses whole, in both directions", async () => {
  const texts = ["é", "plain, then é", "😀", "a😀", "\ufeffmarked", "日本語".repeat(100)];
  for (const password of texts) {
    const answer = (_source, _type, context) => ({
      markdown: "",
      warnings: [{ code: context.password, message: "" }],
    });
    const { warnings } = await convert(new Uint8Array(1), { password, ...echoing(answer) });
    assert.deepEqual(warnings, [{ code: password, message: "" }]);
  }
});

test("a size past 32 bits crosses whole", async () => {
  const size = 2 ** 40 + 1;
  const source = { size, range: (_offset, length) => new Uint8Array(length).fill(1) };
  const answer = ({ size }) => ({
    artifacts: [{ path: "far.bin", mimeType: "image/png", size, blobRef: "s/far" }],
    markdown: String(size),
  });
  const stores = memoryStores();
  stores.blobs.open = () => source;
  const satchel = createSatchel({
    ...stores,
    ...echoing(answer),
    limits: { maxFileBytes: size, maxSessionBytes: 3 * size },
  });
  const upload = await satchel
    .session("s")
    .uploads.registerStored({ filename: "a.bin", blobRef: "s/a", size });
  await satchel.close();
  assert.equal(upload.size, size);
  assert.equal(upload.artifacts.find(({ path }) => path === "far.bin").size, size);
});

test("a list that makes memory grow while it is written crosses whole", async () => {
  const warnings = Array.from({ length: 40 }, (_, index) => ({
    code: `code-${index}`,
    message: "x".repeat(1 << 20),
  }));
  const before = runtimeStats().peakMemoryBytes;
  const result = await convert(
    new Uint8Array(1),
    echoing(() => ({ markdown: "", warnings })),
  );
  assert.ok(runtimeStats().peakMemoryBytes > before + (30 << 20));
  assert.deepEqual(
    result.warnings.map(({ code }) => code),
    warnings.map(({ code }) => code),
  );
});
