import assert from "node:assert/strict";
import { test } from "node:test";
import { convert, memoryStores, render } from "satchel-wasm";
import { diskStores } from "satchel-wasm/node";
import { document, seeded, table } from "./support/documents.js";
import { pdf, png } from "./support/fixtures.js";
import { FORM, PLACES } from "./support/form.js";
import { scratchFolder } from "./support/helpers.js";
import { lockedPdf } from "./support/locked-pdf.js";
import { pixelsOf, squareFont, tiff } from "./support/pixels.js";
import { withUploads } from "./support/workbook.js";

const SEEDS = Array.from({ length: 25 }, (_, index) => index + 1);
const { session } = await withUploads({ "photo.png": png(), "report.pdf": pdf("One", "Two") });

const bytesOf = async (made) => Buffer.from(await (await made).source.bytes());
const write = (path, markdown, into = session) =>
  bytesOf(into.createDocument({ path, markdown, overwrite: true }));
const read = async (bytes, options) => (await convert(bytes, options)).markdown;
const pagesOf = async (made) =>
  (await read(await bytesOf(made)))
    .replace(/<!-- page \d+ -->|[#\s]+/g, " ")
    .trim()
    .split(/ +/);

async function picture(bytes, pages = "1") {
  for await (const page of render(bytes, { edge: 600, pages }))
    return { ...page, ...pixelsOf(page.bytes) };
}

test("random documents come back from DOCX as the same blocks", async () => {
  for (const seed of SEEDS) {
    const markdown = document(seeded(seed));
    const expected = markdown.replaceAll("a<b", "a\\<b");
    assert.equal(await read(await write("a.docx", markdown)), expected, `seed ${seed}`);
  }
});

test("random tables come back from XLSX as the same blocks", async () => {
  for (const seed of SEEDS) {
    const random = seeded(seed);
    const markdown = `${random.times(1, 3, (index) => `## Part ${index}\n\n${table(random)}`).join("\n\n")}\n`;
    assert.equal(
      await read(await write("a.xlsx", markdown)),
      markdown.replaceAll("a<b", "a\\<b"),
      `seed ${seed}`,
    );
  }
});

test("random documents come back from PDF as the same words in order", async () => {
  const wordsOf = (markdown) =>
    markdown
      .replace(/<!--.*?-->|\(https:.*?\)|\bHead\d\b/g, " ")
      .match(/[\p{L}\p{N}]+/gu)
      .join(" ");
  for (const seed of SEEDS) {
    const markdown = document(seeded(seed), true);
    assert.equal(
      wordsOf(await read(await write("a.pdf", markdown))),
      wordsOf(markdown),
      `seed ${seed}`,
    );
  }
});

test("footnotes, pictures and a page of a PDF go in, and the same input gives the same bytes", async () => {
  const markdown =
    "# Title\n\nSee this.[^n]\n\n![A quay](photo.png)\n\n![](report.pdf#page=2)\n\n[^n]: Counted twice.";
  for (const path of ["a.docx", "a.pdf", "a.html"]) {
    const bytes = await write(path, markdown);
    const { markdown: text, artifacts } = await convert(bytes, { filename: path, images: true });
    assert.match(text, /# Title.*See this.*Counted twice/s, path);
    assert.equal(
      artifacts.filter(({ role }) => role === "image" || role === "scan").length,
      2,
      path,
    );
    assert.deepEqual(await write(path, markdown), bytes, path);
  }
  await assert.rejects(write("a.pdf", "![](https://example.com/a.png)"), /must be an upload/);
  await assert.rejects(write("a.pdf", "![](nothing.png)"), /no upload "nothing.png"/);
});

test("text stays text in every format", async () => {
  const markdown =
    "| A | B |\n|-|-|\n| =1+1 | -5 |\n| <script>x</script> | [go](javascript:alert(1)) é |";
  assert.equal(
    `${await write("a.csv", markdown)}`,
    "\ufeffA,B\r\n'=1+1,-5\r\n<script>x</script>,go é\r\n",
  );
  assert.doesNotMatch(`${await write("a.html", markdown)}`, /<script|javascript/);
  assert.match(
    `${await write("a.txt", `# Hi\n\n1. **One**\n\n${markdown}`)}`,
    /^Hi\n==\n\n1\. One\n\nA {19}/,
  );
  assert.equal(`${await write("a.md", markdown)}`, markdown);
  await assert.rejects(write("a.exe", markdown), /must end in .docx/);
});

test("a workbook has numbers and dates as such, and a query's whole result", async () => {
  const rows = Array.from(
    { length: 30_000 },
    (_, index) => `0${index},${index}.5,2024-03-04,=${index}`,
  );
  const stores = await diskStores(scratchFolder());
  const { session, ask } = await withUploads(
    { "a.csv": `Zip,N,Day,T\n${rows.join("\n")}` },
    stores,
  );
  async function stored(request, range) {
    const { path, source } = await session.createDocument(request);
    await session.uploads.add(new File([await source.bytes()], path));
    return ask("read_upload", { upload: path, range });
  }
  const last = await stored({ path: "all.xlsx", sql: 'SELECT * FROM "a.csv"' }, "30001:30001");
  assert.match(
    last,
    /\| 30001 \| 029999 \| 29999.5 \| 2024-03-04 \| =29999 \|\n\nNone of these has a formula/,
  );
  const markdown =
    "Words.\n\n| P | M | D | Z |\n|-|-|-|-|\n| 12.5% | (1.234,50 €) | 4 March 2024 | 00501 |";
  assert.match(
    await stored({ path: "b.xlsx", markdown: markdown.replace("12.5", "12,5") }, "2:2"),
    /\| 0.125 \| -1234.5 \| 2024-03-04 \| 00501 \|/,
  );
  assert.match(await ask("read_upload", { upload: "b.xlsx", sheet: "Notes" }), /Words\./);
  assert.equal(
    `${await bytesOf(session.createDocument({ path: "n.csv", sql: "SELECT 1 AS a, NULL AS b" }))}`,
    "a,b\r\n1,\r\n",
  );
});

test("a character that no font has is named, and a host's font shows it", async () => {
  await assert.rejects(write("a.pdf", "Go to 東京"), /No font has the character 東 \(U\+6771\)/);
  const withFont = await withUploads({}, { ...memoryStores(), fonts: [squareFont("東京")] });
  assert.match(await read(await write("a.pdf", "Go to 東京", withFont.session)), /Go to 東京/);
});

test("pages are joined, ordered and turned, with pictures among them", async () => {
  const { session, ask } = await withUploads([
    ["a.pdf", pdf("A1", "A2", "A3")],
    ["b.pdf", pdf("B1", "B2", "B3"), { pages: "2-3" }],
    ["fax.tif", tiff(0, 255)],
  ]);
  await session.createDocument({ path: "cover.pdf", markdown: "Cover" });
  const parts = [
    { upload: "cover.pdf" },
    { upload: "a.pdf", pages: "3,1" },
    { upload: "b.pdf" },
    { upload: "a.pdf", pages: "2-1", rotate: 90 },
  ];
  const joined = session.editPdf({ path: "all.pdf", parts });
  assert.deepEqual(
    (await pagesOf(joined)).filter((word) => word !== "1"),
    ["Cover", "A3", "A1", "B2", "B3", "A2", "A1"],
  );
  const [upright, turned] = [
    await picture(await bytesOf(joined), "3"),
    await picture(await bytesOf(joined), "7"),
  ];
  assert.deepEqual([upright.height, turned.width], [600, 600]);
  const fax = await bytesOf(session.editPdf({ path: "fax.pdf", parts: [{ upload: "fax.tif" }] }));
  assert.deepEqual(
    [(await picture(fax, "1")).at(0.5, 0.5), (await picture(fax, "2")).at(0.5, 0.5)],
    ["#000000", "#ffffff"],
  );
  const edit = (part) => ask("edit_pdf", { path: "x.pdf", parts: [part] });
  assert.match(await edit({ upload: "b.pdf", pages: "1" }), /^Error: .*attached only pages 2-3/);
  assert.match(await edit({ upload: "a.pdf", pages: "4" }), /^Error: a.pdf: /);
  assert.match(await edit({ upload: "a.pdf", rotate: 45 }), /^Error: "rotate" must be/);
});

test("a file that is too large to hold is joined in pieces", async () => {
  const words = Array.from({ length: 40 }, (_, index) => `Page${index}`);
  const { session } = await withUploads({ "a.pdf": pdf(...words) });
  const made = session.editPdf(
    { path: "b.pdf", parts: [{ upload: "a.pdf", pages: "40-1" }] },
    { limits: { maxImageMemory: 6000 } },
  );
  assert.deepEqual(await pagesOf(made), words.toReversed());
});

test("a form's fields are listed, filled, shown and read back", async () => {
  const { session, ask } = await withUploads({ "form.pdf": FORM });
  const parts = [{ upload: "form.pdf" }];
  assert.deepEqual((await ask("edit_pdf", { parts })).split("\n").slice(2, 5), [
    '- "f1" at 0.33,0.03, "Full name": text',
    '- "agrees" at 0.33,0.13, "I agree": true or false',
    '- "size" at 0.33,0.23: one of "S" (Small), "L" (Large)',
  ]);
  const fields = {
    f1: "Žofie Ёлкина",
    agrees: true,
    size: "Large",
    country: "India",
    days: ["Wed", "Mon"],
    "Postal code": "00501",
    notes: "Two\nlines",
  };
  const filled = await bytesOf(session.editPdf({ path: "filled.pdf", parts, fields }));
  const { ink } = await picture(filled);
  assert.deepEqual(
    Object.keys(PLACES).filter((name) => ink(PLACES[name]) < 0.003),
    ["small"],
  );
  assert.match(await read(filled), /Žofie Ёлкина.*India.*Mon, Wed.*00501/s);
  const again = await ask("edit_pdf", { parts: [{ upload: "filled.pdf" }, ...parts] });
  assert.deepEqual(
    again.match(/now ".*"/g),
    ["Žofie Ёлкина", "true", "L", "in", "Mon, Wed", "00501", "Two\\nlines"].map(
      (it) => `now "${it}"`,
    ),
  );
  assert.match(again, /Page 2:\n- "person \(2\).f1"/);

  const fill = (fields) => ask("edit_pdf", { path: "x.pdf", parts, fields });
  assert.match(await fill({ age: 5 }), /^Error: There is no field "age".*"country"/s);
  assert.match(
    await fill({ country: "Peru" }),
    /^Error: .*no choice "Peru".*"no" \(Norway\), "in" \(India\)/,
  );
  assert.match(await fill({ code: "123456" }), /^Error: .*5 characters at most/);
  assert.match(await fill({ f1: "word ".repeat(200) }), /^Error: .*too long/);
});

test("nothing is overwritten unasked, and quotas and allowed types hold", async () => {
  const { session, ask } = await withUploads(
    {},
    { ...memoryStores(), allowedTypes: ["text/*"], limits: { maxSessionBytes: 5000 } },
  );
  const create = (path, markdown, more) => ask("create_document", { path, markdown, ...more });
  await create("out/a.txt", "First");
  assert.match(await create("out/a.txt", "Second"), /is taken/);
  assert.equal(await (await session.files.open("out/a.txt")).text(), "First\n");
  await create("out/a.txt", "Third", { overwrite: true });
  assert.equal(await (await session.files.open("out/a.txt")).text(), "Third\n");
  assert.match(
    await create("uploads/x/content.md", "Forged", { overwrite: true }),
    /^Error: uploads is Satchel's own/,
  );
  assert.match(await create("a.pdf", "Words"), /^Error: .*not accepted/);
  assert.doesNotMatch(await create("b.txt", "x".repeat(3000)), /^Error/);
  assert.match(await create("c.txt", "x".repeat(3000)), /^Error: .*maxSessionBytes/);
});

test("purging an upload takes what was made from it, sent or not", async () => {
  const { session, ids } = await withUploads({
    "a.pdf": pdf("Secret"),
    "b.pdf": pdf("Open"),
    "c.csv": "N\n1\n",
  });
  await session.editPdf({ path: "joined.pdf", parts: [{ upload: "a.pdf" }, { upload: "b.pdf" }] });
  await session.editPdf({ path: "again.pdf", parts: [{ upload: "joined.pdf" }] });
  await session.editPdf({ path: "other.pdf", parts: [{ upload: "b.pdf" }] });
  await session.createDocument({ path: "rows.csv", sql: 'SELECT * FROM "c.csv"' });
  const { sent } = await session.tools.call("send_file", { path: "again.pdf" });
  await session.uploads.purge(ids[0]);
  await session.uploads.purge(ids[2]);
  const left = (await session.files.list("")).filter(({ isFolder }) => !isFolder);
  assert.deepEqual(
    left.map(({ name }) => name),
    ["other.pdf"],
  );
  await assert.rejects(session.uploads.open(sent.uploadId), { code: "not-found" });
});

test("a PDF that was uploaded with its password can be edited and shown in a document", async () => {
  const { session } = await withUploads({});
  const locked = lockedPdf("secret", "One", "Two", "Three", "Four");
  const add = (name, pages) =>
    session.uploads.add(new File([locked], name), { password: "secret", pages });
  await add("whole.pdf");
  await add("some.pdf", "2,4");
  const edit = (upload, pages) =>
    session.editPdf({ path: "out.pdf", overwrite: true, parts: [{ upload, pages }] });

  assert.deepEqual(await pagesOf(edit("whole.pdf", "3,1")), ["Three", "One"]);
  assert.deepEqual(await pagesOf(edit("some.pdf", "4,2")), ["Four", "Two"]);
  assert.deepEqual(await pagesOf(edit("some.pdf")), ["Two", "Four"]);
  await assert.rejects(edit("some.pdf", "1"), /attached only pages 2,4/);
  assert.match((await edit("whole.pdf")).remarks, /whole\.pdf: Its password, bookmarks/);

  const shown = (upload) => write("shown.docx", `![A page](${upload}#page=4)`, session);
  const pictureIn = async (upload) =>
    (await convert(await shown(upload), { images: true })).artifacts.find(
      ({ mimeType }) => mimeType === "image/png",
    );
  assert.equal((await pictureIn("some.pdf")).size, (await pictureIn("whole.pdf")).size);
});
