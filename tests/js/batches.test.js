// An archive's small members go to the stores and to the converter in batches.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { builtins, convert, createSatchel, memoryStores, SatchelError } from "satchel-wasm";
import { pdf, png, tar } from "./support/fixtures.js";

const numbered = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`d/${n}.txt`, `Member ${n}.`]));

/** A frame of one block that is not compressed. */
function zstd(bytes) {
  const head = Buffer.from("28b52ffd0058000000", "hex");
  head.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([head, bytes]);
}

const MIXED = tar({
  ...numbered(150),
  "bad.pdf": "%PDF-1.7\n1 0 obj",
  "report.pdf": pdf("One.", { lines: ["Two."], picture: true }),
  "inner.tar": tar(numbered(9)),
  "extras.tar.zst": zstd(tar(numbered(7))),
  "logo.png": png(),
  "large.txt": "A line.\n".repeat(40_000),
  "last.csv": "a,b\n1,2\n",
});

/** The built-ins under their own name, behind a function that sees each file. */
function wrapped(seen = []) {
  const [inner] = builtins();
  const process = (source, mimeType, context) => {
    seen.push(context.filename);
    return inner.process(source, mimeType, context);
  };
  return [{ ...inner, process }];
}

async function everything(file, options) {
  const { markdown, warnings, capabilities, artifacts } = await convert(file, options);
  const read = async ({ source, ...artifact }) => [artifact, await source.bytes()];
  return [markdown, warnings, capabilities, await Promise.all(artifacts.map(read))];
}

/** Stores in memory whose workspace answers later, and counts the files being opened at once. */
function distantStores(refuses = () => false) {
  const stores = memoryStores();
  const { workspace } = stores;
  const waiting = { now: 0, most: 0 };
  const later = (name) => async (sessionId, path) => {
    waiting.most = Math.max(waiting.most, ++waiting.now);
    await tick();
    waiting.now--;
    if (name === "create" && refuses(path)) throw new SatchelError("forbidden", "No such name.");
    return workspace[name](sessionId, path);
  };
  const methods = ["open", "create", "list", "remove"].map((name) => [name, later(name)]);
  return { stores: { ...stores, workspace: Object.fromEntries(methods) }, waiting };
}

test("a wrapper of the built-ins sees every member, and batches give the same bytes", async () => {
  for (const options of [{}, { images: true, inlineMembers: false }]) {
    const seen = [];
    const oneByOne = await everything(MIXED, { ...options, preprocessors: wrapped(seen) });
    assert.equal(seen.length, 1 + 157 + 9 + 7);
    assert.deepEqual(await everything(MIXED, options), oneByOne);
  }
});

test("a small member costs a few host calls", async () => {
  const { stats, markdown } = await convert(tar(numbered(400)));
  assert.equal(markdown.match(/^Member \d+\.$/gm).length, 400);
  assert.ok(stats.hostCalls < 3 * 400, `${stats.hostCalls} calls`);
});

test("a store is given many small files at once", async () => {
  const { stores, waiting } = distantStores();
  const satchel = createSatchel(stores);
  const upload = await satchel.session("s1").uploads.add(new File([tar(numbered(100))], "a.tar"));
  assert.deepEqual([upload.status, upload.artifacts.length, waiting.most], ["ready", 201, 32]);
  await satchel.close();
});

test("a name that the store refuses has the same end in a batch as alone", async () => {
  for (const refused of ["/members/d/7.txt", "/d/7.txt/content.md"]) {
    const [batched, alone] = await Promise.all(
      [builtins(), wrapped()].map(async (preprocessors) => {
        const { stores } = distantStores((path) => path.endsWith(refused));
        const satchel = createSatchel({ ...stores, preprocessors });
        const { uploads } = satchel.session("s1");
        const upload = await uploads.add(new File([tar(numbered(20))], "a.tar"));
        await satchel.close();
        return [upload.status, upload.warnings, upload.artifacts.map(({ path }) => path)];
      }),
    );
    assert.deepEqual(batched, alone);
    assert.ok(!batched[2].includes("converted/members/d/7.txt/content.md"));
  }
});

test("a conversion can be aborted between the members of a batch", async () => {
  const controller = new AbortController();
  const onProgress = ({ stage, done }) => stage === "artifacts" && done === 5 && controller.abort();
  await assert.rejects(convert(MIXED, { signal: controller.signal, onProgress }), {
    code: "cancelled",
  });
});
