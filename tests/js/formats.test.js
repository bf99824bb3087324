// Files that other people's libraries wrote: locked ones, archives and databases.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { convert, runtimeStats } from "satchel-wasm";
import { ROOT, run, scratchFolder } from "./support/helpers.js";
import { rowsOf, withUploads, workbook, zip } from "./support/workbook.js";

const password = "Schlüssel";
const folder = scratchFolder();
const writer = join(import.meta.dirname, "support/writers/write.py");
await run(join(ROOT, ".toolchain/writers/bin/python"), [writer, folder]);

const bytesOf = (name) => readFileSync(join(folder, name));
const read = (name, options, bytes = bytesOf(name)) => convert(new File([bytes], name), options);
const cli = (name, ...flags) =>
  run(process.env.SATCHEL_CLI, ["convert", join(folder, name), "--max-memory", "64", ...flags]);

/** Both hosts must agree on it. */
async function markdownOf(name, options) {
  const { markdown } = await read(name, options);
  assert.equal(await cli(name, ...(options ? ["--password", options.password] : [])), markdown);
  return markdown;
}

async function assertLocked(name) {
  await assert.rejects(read(name), { code: "encrypted", message: /needs a password/ }, name);
  await assert.rejects(read(name, { password: "wrong" }), { code: "encrypted" }, name);
}

function assertMembers(markdown) {
  assert.match(markdown, /notes\/größe\.txt[\s\S]*Ships rose\./);
  assert.match(markdown, /sums\.csv[\s\S]*\| Oslo \| 10 \|/);
}

test("a locked Office file opens with its password, or with Excel's own", async () => {
  assert.equal(await markdownOf("locked.docx", { password }), "Ships rose.\n");
  assert.equal(await markdownOf("locked-large.docx", { password }), "Ships rose.\n");
  const book = await markdownOf("locked.xlsx", { password });
  assert.match(book, /\| City 2000 \| 2000 \|/);
  assert.equal(await markdownOf("protected.xlsx"), book);
  assert.equal((await convert(bytesOf("locked.docx"), { password })).markdown, "Ships rose.\n");
  for (const name of ["locked.docx", "locked.xlsx"]) await assertLocked(name);
});

test("a key made with Argon2 opens a document, where its memory fits", async () => {
  assert.equal((await read("locked.odt", { password })).markdown, "Ships rose.\n");
  await assertLocked("locked.odt");
  await assert.rejects(cli("locked.odt", "--password", password), /limit-exceeded/);
});

test("a locked workbook can be queried once its password is erased", async () => {
  const { sql, ask } = await withUploads([["book.xlsx", bytesOf("locked.xlsx"), { password }]]);
  assert.deepEqual(rowsOf(await sql('SELECT sum(Sum) FROM "book.xlsx/Sheet"')), [["2001000"]]);
  assert.match(await ask("read_upload", { upload: "book.xlsx", range: "A2:B2" }), /City 1/);
});

test("the rare readers are loaded at their first use", async () => {
  assert.equal(runtimeStats().extrasInstances, 0);
  await read("files.7z");
  assert.equal(runtimeStats().extrasInstances, 1);
});

test("each kind of archive gives its members", async () => {
  for (const ending of ["7z", "rar", "tar.bz2", "tar.xz", "tar.zst"]) {
    assertMembers(await markdownOf(`files.${ending}`));
  }
  for (const ending of ["bz2", "xz", "zst"]) {
    assert.match(await markdownOf(`sums.csv.${ending}`), /\| Pune \| 5 \|/);
  }
  assertMembers((await convert(zip({ "inner.7z": bytesOf("files.7z") }))).markdown);
});

test("a locked archive opens with its password", async () => {
  for (const name of ["locked.zip", "locked.7z", "locked-names.7z"]) {
    assertMembers(await markdownOf(name, { password }));
  }
  for (const name of ["locked.7z", "locked-names.7z"]) await assertLocked(name);
  assert.match((await read("locked.zip")).markdown, /sums\.csv: skipped.* needs a password/);
});

test("an archive whose dictionary does not fit is refused", async () => {
  for (const name of ["large.7z", "large.tar.xz", "large.tar.zst"]) {
    await assert.rejects(cli(name), /dictionary needs .* 40\.0MB is allowed \(maxDecoderMemory\)/);
  }
});

test("a Parquet file shows its columns and first rows, and a query reads all", async () => {
  const markdown = await markdownOf("none.parquet");
  assert.match(markdown, /^1000 rows\. Columns: id \(/);
  assert.match(markdown, /first 25 of 1000 rows/);
  const rest = ["2024-02-29", "2024-02-29 09:30:00", '["a","b"]'];
  assert.deepEqual(rowsOf(markdown).slice(0, 2), [
    ["1", "Port\\|1", "0.01", ...rest, "1152921504606846977"],
    ["2", "", "0.02", ...rest, "1152921504606846978"],
  ]);
  for (const codec of ["snappy", "gzip", "zstd", "brotli", "lz4"]) {
    const { sql } = await withUploads({ "a.parquet": bytesOf(`${codec}.parquet`) });
    const answer = await sql('SELECT count(city), round(sum(price), 2), max(key) FROM "a.parquet"');
    assert.deepEqual(rowsOf(answer), [["999", "5005", "1152921504606847976"]], codec);
  }
});

test("a database shows its tables, runs none of its views, and can be joined", async () => {
  const markdown = await markdownOf("shop.sqlite");
  assert.match(markdown, /## city\n\n2 rows\. Columns: id \(INTEGER, primary key\); name \(TEXT\)/);
  assert.match(markdown, /\| 1 \| Oslo \| \(2 bytes\) \|/);
  assert.match(markdown, /city \(INT, refers to city\.id\)/);
  assert.match(markdown, /## endless\n\n```sql\nCREATE VIEW/);
  const { sql } = await withUploads({ "shop.db": bytesOf("shop.sqlite") });
  const joined = 'SELECT name, sum(amount) FROM city JOIN "the ""sales" ON id = city GROUP BY 1';
  assert.deepEqual(rowsOf(await sql(joined, "shop.db")), [
    ["Oslo", "125250"],
    ["Pune", "125000"],
  ]);
});

test("a Numbers table shows its values as formatted, and a query has the stored ones", async () => {
  const rows = rowsOf(await markdownOf("ports.numbers"));
  assert.deepEqual(rows[0], ["Port 1", "12.5%", "2024-02-29", "TRUE"]);
  assert.deepEqual(rows[299], ["Port 300", "37.5", "2024-02-29", "TRUE"]);
  const { sql } = await withUploads({ "a.numbers": bytesOf("ports.numbers") });
  assert.deepEqual(rowsOf(await sql("SELECT sum(Share) FROM Ports", "a.numbers")), [["5643.75"]]);
});

test("a file that is cut off fails as damaged, or says that it is partial", async () => {
  const names = ["files.7z", "files.rar", "files.tar.xz", "snappy.parquet", "shop.sqlite"];
  for (const name of [...names, "ports.numbers", "protected.xlsx"]) {
    const bytes = bytesOf(name);
    const verdict = await read(name, {}, bytes.subarray(0, bytes.length * 0.7)).then(
      ({ capabilities }) => (capabilities.truncated ? "partial" : "whole"),
      (error) => error.code,
    );
    assert.match(verdict, /partial|corrupt/, name);
  }
});

test("a small sheet in a document stands in its place", async () => {
  const link = '<Relationship Id="a" Type="x/package" Target="sums.xlsx"/>';
  const object = '<w:r><w:object><o:OLEObject r:id="a"/></w:object></w:r>';
  const document = zip({
    "[Content_Types].xml": "",
    "word/document.xml": `<w:document><w:body><w:p>${object}</w:p></w:body></w:document>`,
    "word/_rels/document.xml.rels": `<Relationships>${link}</Relationships>`,
    "word/sums.xlsx": workbook({
      Sums: [
        ["City", "Sum"],
        ["Oslo", 10],
      ],
    }),
  });
  const { markdown } = await read("a.docx", { inlineMembers: false }, document);
  assert.match(markdown, /content\.md\)\n\n> ## Sums[\s\S]*\n> \| Oslo \| 10 \|\n/);
});
