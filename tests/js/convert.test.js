import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  builtins,
  configureRuntime,
  convert,
  runtimeStats,
  SatchelError,
  UploadSource,
} from "satchel-wasm";
import { fileSource } from "satchel-wasm/node";
import { longText, noise, pdf, tar } from "./support/fixtures.js";
import { latch, scratchFolder, slowSource } from "./support/helpers.js";

const REPORT = pdf("Revenue rose in the north.", {
  lines: ["Costs fell in the south."],
  picture: true,
});

test("every kind of input gives the same Markdown", async () => {
  const path = join(scratchFolder(), "report.pdf");
  writeFileSync(path, REPORT);
  const { markdown, mimeType, pages, capabilities, stats } = await convert(REPORT);
  assert.match(
    markdown,
    /<!-- page 1 -->\s+Revenue rose in the north\.\s+<!-- page 2 -->\s+Costs fell/,
  );
  assert.deepEqual(
    { mimeType, pages, capabilities },
    { mimeType: "application/pdf", pages: 2, capabilities: { embeddedImages: true } },
  );
  assert.ok(
    stats.bytesRead >= REPORT.length &&
      stats.hostCalls > stats.reads &&
      stats.peakMemoryBytes > 2 << 20,
  );

  const inputs = [
    new File([REPORT], "report.pdf"),
    new Blob([REPORT]),
    new Uint8Array(REPORT).buffer,
    new Blob([REPORT]).stream(),
    slowSource(REPORT),
    await UploadSource.fromStream(new Blob([REPORT]).stream()),
    await fileSource(path),
  ];
  for (const input of inputs) assert.equal((await convert(input)).markdown, markdown);
});

test("a file's name and options reach the converter", async () => {
  assert.match((await convert(new File(["a;b\n1;2\n"], "t.csv"))).markdown, /\| ?a ?\| ?b ?\|/);
  const { markdown, artifacts } = await convert(REPORT, { pages: "2", images: true });
  assert.doesNotMatch(markdown, /Revenue/);
  const image = artifacts.find(({ role }) => role === "image");
  assert.ok(markdown.includes(`(${image.path})`));
  assert.equal((await image.source.bytes()).length, image.size);
});

test("the members of an archive follow in the Markdown", async () => {
  const archive = tar({ "report.pdf": REPORT, "note.txt": "A short note." });
  for (const input of [archive, slowSource(archive)]) {
    assert.match((await convert(input)).markdown, /Revenue rose.*A short note/s);
  }
});

test("a file of an unknown type is no failure", async () => {
  assert.deepEqual((await convert(noise(5000))).capabilities, { assetOnly: true });
});

test("every failure is a SatchelError with a code", async () => {
  const broken = { size: 9, range: () => Promise.reject(new Error("The disk is gone.")) };
  const failures = [
    [() => convert(Buffer.from("%PDF-1.7\nnothing follows")), "corrupt"],
    [() => convert(REPORT, { pages: "first" }), "invalid-argument"],
    [() => convert(REPORT, { limits: { noSuchLimit: 1 } }), "invalid-argument"],
    [() => convert("report.pdf"), "invalid-argument"],
    [() => convert(undefined), "invalid-argument"],
    [() => convert(REPORT, { preprocessors: [builtins()] }), "invalid-argument"],
    [() => convert(broken), "storage"],
    [() => convert({ size: 9, range: () => new Uint8Array(3) }), "storage"],
    [() => fileSource(join(scratchFolder(), "none")), "not-found"],
    [() => UploadSource.from(REPORT).range(-1, 5), "invalid-argument"],
    [() => UploadSource.fromStream(new Blob([REPORT]).stream(), { maxBytes: 9 }), "too-large"],
  ];
  for (const [attempt, code] of failures) {
    await assert.rejects(
      attempt,
      (error) => error instanceof SatchelError && error.code === code,
      `${attempt}`,
    );
  }
});

test("a source that wrongly claims to be synchronous is never read as empty", async () => {
  const liar = { ...slowSource(REPORT), synchronous: true };
  const outcome = await convert(liar).then(
    ({ markdown }) => markdown,
    ({ message }) => message,
  );
  assert.match(outcome, runtimeStats().suspension === "jspi" ? /Revenue/ : /returned a promise/);
});

test("progress is reported, and an abort from a timer stops the work", async () => {
  const controller = new AbortController();
  const seen = [];
  const onProgress = (progress) => {
    seen.push(progress);
    setTimeout(() => controller.abort("enough"));
  };
  const conversion = convert(longText(96), { signal: controller.signal, onProgress });
  await assert.rejects(conversion, { code: "cancelled", cause: "enough" });
  assert.equal(seen[0].stage, "converting");
  assert.ok(seen.at(-1).done < seen.at(-1).total);
  await assert.rejects(convert(REPORT, { signal: controller.signal }), { code: "cancelled" });

  await convert(REPORT, { onProgress });
  assert.equal(seen.at(-1).done, seen.at(-1).total);
});

test("a source that hangs ends with the signal or the timeout, and costs no instance", async () => {
  const text = longText(3);
  const hanging = (reached) => ({
    size: text.length,
    range: (offset, length) =>
      offset < 1 << 20 ? text.subarray(offset, offset + length) : new Promise(() => reached()),
  });
  await convert(slowSource(REPORT));
  const before = runtimeStats();
  const controller = new AbortController();
  await assert.rejects(
    convert(
      hanging(() => controller.abort()),
      { signal: controller.signal },
    ),
    { code: "cancelled" },
  );
  await assert.rejects(
    convert(
      hanging(() => {}),
      { processingTimeoutMs: 200 },
    ),
    { code: "timeout" },
  );
  assert.equal(runtimeStats().converterInstances, before.converterInstances);
  assert.equal(runtimeStats().filesInstances, before.filesInstances);
});

test("twenty conversions at once queue for a few instances, and none mixes with another", async () => {
  const before = runtimeStats();
  const texts = Array.from({ length: 20 }, (_, index) => `This is file number ${index} of twenty.`);
  const results = await Promise.all(texts.map((text) => convert(slowSource(pdf(text)))));
  for (const [index, { markdown }] of results.entries()) assert.ok(markdown.includes(texts[index]));
  assert.ok(runtimeStats().converterInstances - before.converterInstances <= 1);
  assert.ok(runtimeStats().filesInstances - before.filesInstances <= 3);
});

test("a conversion that is still queued can be aborted", async () => {
  const release = latch();
  const blocked = {
    size: REPORT.length,
    range: (offset, length) => release.then(() => REPORT.subarray(offset, offset + length)),
  };
  const running = Array.from({ length: 4 }, () => convert(blocked));
  await assert.rejects(convert(REPORT, { signal: AbortSignal.timeout(20) }), { code: "cancelled" });
  release.open();
  for (const { pages } of await Promise.all(running)) assert.equal(pages, 2);
});

test("a result that outgrows its memory is refused", async () => {
  configureRuntime({ maxResultBytes: 1 << 20 });
  await assert.rejects(convert(longText(2)), { code: "limit-exceeded", message: /maxResultBytes/ });
  assert.throws(() => configureRuntime({ maxMemory: 64 }), { code: "invalid-argument" });
});
