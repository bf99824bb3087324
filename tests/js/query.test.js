import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { memoryStores, runtimeStats } from "satchel-wasm";
import { diskStores } from "satchel-wasm/node";
import { filesIn, run, scratchFolder } from "./support/helpers.js";
import { rowsOf, withUploads, workbook, zip } from "./support/workbook.js";

const SALES = "City,Amount\nOslo,10\nPune,2.5\nOslo,5\n";
const date = (value) => ({ value, style: 1 });
const BOOK = workbook({
  Q1: {
    rows: [
      ["Sales in the first quarter"],
      [],
      ["Region", "Day", "Units", "Price", "Sum", "Share"],
      [
        "North",
        date(45292),
        2,
        1.25,
        { value: 2.5, formula: "C4*$D$4", shared: 0 },
        { value: 0.123, style: 2 },
      ],
      [null, date(45323), 4, "n/a", { value: 5, shared: 0 }, { value: "", formula: 'IF(C5,"",1)' }],
      ["South", date(45352), 8, 3, { value: 10, shared: 0 }],
      ["Total", null, { value: 14, formula: "_xlfn.SUM(C4:C6)" }],
    ],
    hidden: [6],
    merged: ["A4:A5"],
  },
  Cities: [
    ["Name", "Country"],
    ["Oslo", "Norway"],
    ["Pune", "India"],
  ],
});

test("no workbench is loaded until a query", async () => {
  const { ask } = await withUploads({ "sales.csv": SALES });
  assert.match(
    await ask("list_uploads"),
    /"sales.csv" \(3 rows, A1:B4\): "City" text, "Amount" real/,
  );
  assert.equal(runtimeStats().workbenchInstances, 0);
});

test("a query joins uploads, groups, and has windows and dates", async () => {
  const { sql } = await withUploads({ "sales.csv": SALES, "book.xlsx": BOOK });
  const joined = `SELECT Country, sum(Amount) AS total, rank() OVER (ORDER BY sum(Amount)) AS place
    FROM "sales.csv" JOIN "book.xlsx/Cities" ON Name = City GROUP BY 1`;
  assert.equal(
    await sql(joined),
    "| Country | total | place |\n| --- | --- | --- |\n| India | 2.5 | 1 |\n| Norway | 15 | 2 |\n\n[2 rows.]",
  );
  const months = "SELECT Region, strftime('%m', Day), Share FROM q1 WHERE NOT _total";
  assert.deepEqual(rowsOf(await sql(months, "book.xlsx")), [
    ["North", "01", "0.123"],
    ["North", "02", "NULL"],
    ["South", "03", "NULL"],
  ]);
  const statistics = "SELECT median(Amount), round(stdev(Amount), 3), upper('žluť') FROM sales";
  assert.deepEqual(rowsOf(await sql(statistics, "sales.csv")), [["5", "3.819", "ŽLUŤ"]]);
});

test("an answer says what could make it wrong, of the columns that it reads", async () => {
  const { sql } = await withUploads({ "book.xlsx": BOOK });
  const answer = await sql('SELECT sum(Units), sum(Price) FROM "book.xlsx/Q1"');
  assert.deepEqual(rowsOf(answer), [["28", "4.25"]]);
  assert.match(answer, /1 row looks like a total \("Total"\).*WHERE NOT _total/);
  assert.match(answer, /1 row is hidden/);
  assert.match(answer, /"Price" is NULL for 1 value \("n\/a"\) that could not be read as a number/);
  const careful = await sql(
    "SELECT sum(Units) FROM Q1 WHERE NOT _total AND NOT _hidden",
    "book.xlsx",
  );
  assert.equal(careful, "| sum(Units) |\n| --- |\n| 6 |\n\n[1 row.]");
  assert.deepEqual(rowsOf(await sql('SELECT max("Price (text)") FROM "book.xlsx/Q1"')), [["n/a"]]);
});

test("values add up as people write them", async () => {
  const german =
    "Kontoauszug März\n\nTag;Betrag;Stück;PLZ\n04.03.2024;1.234,50 €;1.000;01067\n13.03.2024;-34,50 €;2.000;80331\n";
  const statement = `<h1>Results</h1><table><tr><th>Item<th>2023<th>2024
    <tr><td>Sales<td>$ 10,000<td>12,500.50<tr><td>Costs<td>(4,200)<td>—</table>`;
  const { sql } = await withUploads({
    "konto.csv": Buffer.from(german.replaceAll("€", "\x80"), "latin1"),
    "results.html": statement,
    "bare.csv": "a,1,2024-01-05\nb,2,2024-01-06\nc,3,2024-01-07\n",
    "log.jsonl":
      '{"id":12345678901234567,"at":{"ms":5},"tags":[1]}\nbroken\n{"at":{"ms":7},"ok":true}\n',
    "list.json": '[{"n": 1},\n {"n": 2}]',
    "all.zip": zip({ "data/sales.csv": SALES }),
    "open.csv": "When,Size\n03/04/2024,1.250\n05/06/2024,2.500\n",
  });
  const first = async (query) => rowsOf(await sql(query))[0];
  assert.deepEqual(
    await first('SELECT sum(Betrag), sum("Stück"), min(Tag), min(PLZ) FROM "konto.csv"'),
    ["1200", "3000", "2024-03-04", "01067"],
  );
  assert.deepEqual(await first('SELECT sum("2023"), sum("2024") FROM "results.html"'), [
    "5800",
    "12500.5",
  ]);
  assert.deepEqual(await first('SELECT sum(B) FROM "bare.csv"'), ["6"]);
  assert.deepEqual(await first('SELECT sum(n) FROM "list.json"'), ["3"]);
  assert.deepEqual(await first('SELECT sum(Amount) FROM "all.zip/data/sales.csv"'), ["17.5"]);
  const records = await sql('SELECT max(id), sum("at.ms"), sum(ok) FROM "log.jsonl"');
  assert.deepEqual(rowsOf(records), [["12345678901234567", "12", "1"]]);
  assert.match(records, /Lines that are no JSON are left out: 1/);
  const guessed = await sql('SELECT * FROM "open.csv"');
  assert.match(guessed, /2024 was read with the month first/);
  assert.match(guessed, /2\.500 was read as 2\.5\./);
});

test("a wrong query gets the tables and their columns", async () => {
  const { sql } = await withUploads({ "sales.csv": SALES, "book.xlsx": BOOK });
  assert.match(
    await sql('SELECT "Town" FROM "sales.csv"'),
    /^Error: .*no such column.*\n- "sales.csv" .*"City" text/,
  );
  assert.match(await sql("SELECT * FROM sales.csv"), /^Error: .* double quotes: "sales.csv"/);
  const unknown = await sql("SELECT * FROM orders");
  assert.match(unknown, /^Error: There is no table "orders"/);
  assert.match(
    unknown,
    /"book.xlsx\/Q1" \(4 rows, A3:F7\): "Region" text, "Day" date, "Units" integer/,
  );
  assert.match(unknown, /"sales.csv" \(3 rows/);
});

test("nothing but reading runs, and an endless query ends", async () => {
  const { sql, ask } = await withUploads({ "sales.csv": SALES });
  for (const statement of [
    'DELETE FROM "sales.csv"',
    'DROP VIEW "sales.csv"',
    "ATTACH ':memory:' AS other",
    "PRAGMA query_only = 0",
    "SELECT * FROM pragma_function_list",
    "VACUUM INTO 'copy'",
    "CREATE TABLE t(a)",
  ]) {
    assert.match(await sql(statement), /^Error: Only a SELECT can be run/, statement);
  }
  assert.match(await sql('SELECT 1; DELETE FROM "sales.csv"'), /^Error: /);
  const limits = { maxQueryWork: 20_000_000 };
  const endless = "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c)";
  for (const rest of [
    "SELECT x FROM c",
    "SELECT max(length(zeroblob(1000000 + x % 2) || x)) FROM c",
  ]) {
    assert.match(
      await ask("query_upload", { sql: `${endless} ${rest}` }, { limits }),
      /^Error: .*maxQueryWork/,
    );
  }
  assert.match(await sql(`SELECT ${"-(".repeat(5000)}1${")".repeat(5000)}`), /^Error: SQLite says/);
  assert.deepEqual(
    rowsOf(
      await sql("SELECT count(*), (SELECT sum(value) FROM json_each('[1,2]')) FROM \"sales.csv\""),
    ),
    [["3", "3"]],
  );
});

test("text in a result stays text, and a long result says what it leaves out", async () => {
  const rows = Array.from({ length: 500 }, (_, index) => `${index},"a|b\n[x](y)"`);
  const answer = await (await withUploads({ "a.csv": `N,T\n${rows.join("\n")}` })).sql(
    'SELECT * FROM "a.csv"',
  );
  assert.deepEqual(rowsOf(answer)[199], ["199", "a\\|b<br>[x\\](y)"]);
  assert.match(answer, /The first 200 of 500 rows/);
});

test("a large sort and a large join spill to stores that wait, and leave nothing", async () => {
  const count = 150_000;
  const key = (index) => `${(index * 7919) % count}`.padStart(90, "k");
  const lines = Array.from({ length: count }, (_, index) => `${key(index)},${index}`);
  const folder = scratchFolder();
  const { sql, ask } = await withUploads(
    { "big.csv": `Key,N\n${lines.join("\n")}` },
    await diskStores(folder),
  );
  const grouped = 'SELECT count(*), sum(n) FROM (SELECT sum(N) AS n FROM "big.csv" GROUP BY Key)';
  assert.deepEqual(rowsOf(await sql(grouped)), [[`${count}`, `${(count * (count - 1)) / 2}`]]);
  const joined =
    'SELECT count(*) FROM "big.csv" a JOIN "big.csv" b ON a.N = b.N + 1 AND a.Key <> b.Key';
  assert.deepEqual(rowsOf(await sql(joined)), [[`${count - 1}`]]);
  const refused = await ask(
    "query_upload",
    { sql: grouped },
    { limits: { maxQueryScratchBytes: 1 << 20 } },
  );
  assert.match(refused, /^Error: .*maxQueryScratchBytes/);
  assert.deepEqual(
    filesIn(folder).filter((path) => /scratch/.test(path)),
    [],
  );
});

test("a range has addresses, stored values and formulas", async () => {
  const { ask } = await withUploads({ "book.xlsx": BOOK, "sales.csv": SALES, "a.txt": "Words." });
  const read = (range, more) => ask("read_upload", { upload: "book.xlsx", range, ...more });
  assert.equal(
    await read("E5:F6"),
    `[book.xlsx, sheet "Q1", E5:F6. Its last cell is F7.]
| | E (Sum) | F (Share) |
| --- | --- | --- |
| 5 | 5 | |
| 6 (hidden) | 10 | |

Formulas:
- E5: \`=C5*$D$4\`
- F5: \`=IF(C5,"",1)\`
- E6: \`=C6*$D$4\``,
  );
  assert.match(await read("7:7"), /C7: `=SUM\(C4:C6\)`/);
  assert.deepEqual(rowsOf(await read("b4:f4")), [["4", "2024-01-01", "2", "1.25", "2.5", "0.123"]]);
  assert.deepEqual(rowsOf(await read("'Cities'!B:B")).at(-1), ["3", "India"]);
  assert.deepEqual(rowsOf(await read("B3", { upload: "sales.csv" })), [["3", "2.5"]]);
  assert.match(await read("A1", { sheet: "Q9" }), /^Error: .*"Q1", "Cities"/);
  assert.match(await read("A1", { upload: "a.txt" }), /^Error: a.txt has no sheets/);
  assert.match(await read("up"), /^Error: "range" must be like/);
});

test("rows come with their header, and a long range in parts", async () => {
  const rows = Array.from({ length: 5000 }, (_, index) => `${index + 2},row ${index + 2}`);
  const { ask } = await withUploads({ "a.csv": `N,Name\n${rows.join("\n")}` });
  assert.match(
    await ask("read_upload", { upload: "a.csv", lines: "4001" }),
    /\n\| N \| Name \|\n\| --- \| --- \|\n\| 4000 \| row 4000 \|\n$/,
  );
  const seen = [];
  for (let cursor = 0; cursor !== undefined; ) {
    const text = await ask("read_upload", { upload: "a.csv", range: "A2:B9000", cursor });
    assert.ok(text.length < 26_000);
    seen.push(...rowsOf(text).map(([row, value]) => row === value));
    cursor = /"cursor": (\d+)/.exec(text)?.[1];
  }
  assert.deepEqual(seen, Array(5000).fill(true));
});

test("a long table's card has its columns and first rows, if the model can query it", async () => {
  const rows = Array.from({ length: 40_000 }, (_, index) => `City ${index},${index}.5`);
  const files = { "long.csv": `City,Amount\n${rows.join("\n")}` };
  async function sent(tools) {
    const { session, ids } = await withUploads(files, { ...memoryStores(), tools });
    const options = { provider: "anthropic", tokenBudget: 900_000 };
    const message = await session.userMessage(
      "Sum it.",
      [{ type: "upload", uploadId: ids[0] }],
      options,
    );
    return JSON.stringify(await session.forModel([message], options));
  }
  const card = await sent();
  assert.ok(card.length < 1500);
  assert.match(card, /query_upload.*40000 rows.*Amount\\" real.*\| City 4 \| 4.5 \|/);
  assert.match(await sent(["read_upload"]), /City 9999 .*attachment truncated/);
});

test("a host chooses its tools, and all of them cost under 2,000 tokens", async () => {
  const { session, sql } = await withUploads({}, { ...memoryStores(), tools: ["read_upload"] });
  assert.deepEqual(
    (await session.tools.definitions()).map(({ name }) => name),
    ["read_upload"],
  );
  assert.match(await sql("SELECT 1"), /^Error: There is no tool/);
  await assert.rejects(session.tools.definitionsFor({ tools: ["reed"] }), {
    code: "invalid-argument",
  });
  const all = await (await withUploads({})).session.tools.definitions();
  // No tokenizer takes English and JSON at less than 3.3 bytes a token.
  assert.ok(JSON.stringify(all).length / 3.3 < 2000);
});

test("satchel tool prints the answer, and saves what the tool makes", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "sales.csv"), SALES);
  const tool = async (name, input, ...flags) =>
    JSON.parse(
      await run(
        process.env.SATCHEL_CLI,
        ["tool", name, "--input", JSON.stringify(input), ...flags, "sales.csv"],
        { cwd: folder },
      ),
    );
  const { text, isError } = await tool(
    "query_upload",
    { sql: 'SELECT sum(Amount) FROM "sales.csv"' },
    "--max-memory",
    "64",
  );
  assert.deepEqual([rowsOf(text), isError], [[["17.5"]], false]);
  assert.equal((await tool("query_upload", {})).isError, true);
  await tool("place_upload", { upload: "sales.csv", path: "copy.csv" }, "--out", "out");
  assert.equal(readFileSync(join(folder, "out/copy.csv"), "utf8"), SALES);
  await assert.rejects(tool("guess", {}), /There are list_uploads, read_upload/);
});
