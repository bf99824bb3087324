// Blocks, chunks and quotations, on real conversions.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { builtins, convert, createSatchel, memoryStores } from "satchel-wasm";
import { CLI } from "../serve/support/server.js";
import { pdf, png, tar } from "./support/fixtures.js";
import { ROOT, run, scratchFolder } from "./support/helpers.js";

const SAMPLE = join(ROOT, "samples/report.pdf");

async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

const spanOf = (markdown, { start, end }) => Buffer.from(markdown).subarray(start, end).toString();

test("a block has its text, its place in the Markdown, and its box on the page", async () => {
  const result = await convert(pdf("First", { title: "Größe", lines: ["Ships rose by 2*3."] }));
  const [, heading, { boxes, ...paragraph }] = await all(result.blocks());
  assert.deepEqual([heading.type, heading.level, heading.page], ["heading", 1, 2]);
  assert.equal(spanOf(result.markdown, paragraph), "Ships rose by 2\\*3.");
  assert.deepEqual([paragraph.type, paragraph.text], ["paragraph", "Ships rose by 2*3."]);
  // The line is 11 points high, and its baseline is 116 from the top.
  const [{ page, left, top, bottom }] = boxes;
  assert.deepEqual([boxes.length, page, left], [1, 2, 72]);
  assert.ok(top > 103 && top < 108 && bottom > 118 && bottom < 121, `${top} ${bottom}`);
});

test("a quotation gets the lines that it stands in, and no others", async () => {
  const result = await convert(readFileSync(SAMPLE));
  const paragraph = (await all(result.blocks())).find(({ type }) => type === "paragraph");
  const [whole] = await result.locate(paragraph.text);
  assert.ok(whole.boxes.length > 1);
  const [first] = await result.locate("the HARBOUR handled\nmore ships");
  const [last] = await result.locate("wait at anchor");
  assert.deepEqual([first.boxes, last.boxes], [[whole.boxes[0]], [whole.boxes.at(-1)]]);

  const [row] = await result.locate("Third 503");
  assert.equal(spanOf(result.markdown, row), "| Third | 503 | 51,300 | 4.8 h |");
  assert.equal(row.boxes.length, 1);
  const [across] = await result.locate("4.2 h Plans");
  assert.deepEqual(
    across.boxes.map(({ page }) => page),
    [1, 2],
  );
  assert.deepEqual(await result.locate("no such words"), []);
});

test("the command line, the library and an upload give the same", async (t) => {
  const result = await convert(readFileSync(SAMPLE));
  const satchel = createSatchel(memoryStores());
  t.after(() => satchel.close());
  const { uploads } = satchel.session("s1");
  const upload = await uploads.add(readFileSync(SAMPLE), { filename: "report.pdf" });
  const out = scratchFolder();
  await run(CLI, ["convert", SAMPLE, "--out", out, "--blocks", "--chunks", "--chunk-tokens", "60"]);
  const parsed = (lines) => lines.trim().split("\n").map(JSON.parse);
  for (const [view, options] of [
    ["blocks", {}],
    ["chunks", { tokens: 60 }],
  ]) {
    const expected = await all(result[view](options));
    assert.ok(expected.length > 2);
    assert.deepEqual(await all(uploads[view](upload, options)), expected);
    assert.deepEqual(parsed(readFileSync(join(out, `${view}.jsonl`), "utf8")), expected);
  }
  assert.deepEqual(
    parsed(await run(CLI, ["convert", SAMPLE, "--blocks"])),
    await all(result.blocks()),
  );
  const printed = parsed(await run(CLI, ["convert", SAMPLE, "--locate", "second crane"]));
  assert.deepEqual(printed, await uploads.locate(upload, "second crane"));
  assert.equal(printed[0].page, 2);
});

test("blocks keep their places when members and a host's text are joined in", async () => {
  const reader = {
    name: "reader",
    mimeTypes: ["image/*"],
    roles: ["scan", "image"],
    process: (_source, _type, { role }) => ({ markdown: `Read from the ${role}.` }),
  };
  const report = pdf({ lines: ["Before."], picture: true }, { picture: "page" }, "After.");
  const archive = tar({ "a.pdf": report, "b.csv": "x,y\n1,2\n", "c.png": png() });
  const result = await convert(archive, { images: true, preprocessors: [reader, ...builtins()] });
  const blocks = await all(result.blocks());
  const rest = result.markdown.replace(/<!-- page \d -->/g, "").replace(/\s/g, "");
  assert.equal(
    blocks
      .map((it) => spanOf(result.markdown, it))
      .join("")
      .replace(/\s/g, ""),
    rest,
  );
  const placeOf = (text) => {
    const { file, page, boxes } = blocks.find((block) => block.text === text);
    return [file, page, boxes.length];
  };
  assert.deepEqual(
    ["Before.", "Read from the image.", "Read from the scan.", "After.", "x\ty\n1\t2"].map(placeOf),
    [
      ["a.pdf", 1, 1],
      ["a.pdf", 1, 0],
      ["a.pdf", 2, 0],
      ["a.pdf", 3, 1],
      ["b.csv", undefined, 0],
    ],
  );
});

test("a preprocessor that changes the built-ins' text leaves nothing of it in the index", async () => {
  const wrap = (change) => ({
    name: "wrapper",
    mimeTypes: ["*/*"],
    async process(source, mimeType, context) {
      const outcome = await builtins()[0].process(source, mimeType, context);
      await context.files.write(
        "content.md",
        change(await (await context.files.open("content.md")).text()),
      );
      return outcome;
    },
  });
  const file = pdf({ title: "Secret", lines: ["Text that is longer than its title."] });
  const chunkOf = async (change) =>
    (await all((await convert(file, { preprocessors: [wrap(change)] })).chunks()))[0];
  assert.equal((await chunkOf((text) => text)).boxes.length, 2);
  assert.deepEqual((await chunkOf((text) => text.replace("Secret", "XXXXXX"))).headings, [
    "XXXXXX",
  ]);
});

/** A session whose calls to the stores are counted. */
function countingSession(t) {
  const [stores, counts] = [memoryStores(), { calls: 0, bytes: 0 }];
  const after = (store, name, change) => {
    const call = store[name].bind(store);
    store[name] = (...values) => {
      counts.calls++;
      return change(call(...values));
    };
    return store;
  };
  const weigh = (bytes) => {
    counts.bytes += bytes.length;
    return bytes;
  };
  after(stores.workspace, "open", (source) =>
    after({ size: source.size, range: (...span) => source.range(...span) }, "range", weigh),
  );
  for (const name of ["read", "append", "names"]) after(stores.journal, name, (it) => it);
  const satchel = createSatchel(stores);
  t.after(() => satchel.close());
  return { session: satchel.session("s1"), counts };
}

test("a repeated inference opens and reads each file once", async (t) => {
  const { session, counts } = countingSession(t);
  const kinds = [(text) => Buffer.from(text), pdf, () => png()];
  const history = [];
  for (let index = 0; index < 30; index++) {
    const { uploadId } = await session.uploads.add(kinds[index % 3](`File ${index}`));
    history.push({ role: "user", content: [{ type: "upload", uploadId }] });
  }
  const first = await session.forModel(history, { provider: "anthropic" });
  counts.calls = 0;
  assert.deepEqual(await session.forModel(history, { provider: "anthropic" }), first);
  assert.ok(counts.calls >= 60 && counts.calls <= 66, `${counts.calls}`);
});

test("a late page of a long PDF costs a few small reads", async (t) => {
  const { session, counts } = countingSession(t);
  const line = (page, index) =>
    `Line ${index} of leaf ${page} has words enough to fill most of its width, as prose does.`;
  const pages = Array.from({ length: 600 }, (_, page) => ({
    lines: Array.from({ length: 40 }, (_, index) => line(page + 1, index)),
  }));
  const { artifacts } = await session.uploads.add(pdf(...pages), { filename: "long.pdf" });
  counts.bytes = 0;
  const { text } = await session.tools.call("read_upload", { upload: "long.pdf", pages: "590" });
  assert.deepEqual(new Set(text.match(/leaf \d+/g)), new Set(["leaf 590"]));
  assert.ok(counts.bytes > 0 && counts.bytes < artifacts[0].size / 4, `${counts.bytes}`);
});
