import assert from "node:assert/strict";
import { test } from "node:test";
import { pdf, png, tar } from "./support/fixtures.js";
import { withUploads, workbook } from "./support/workbook.js";

const hitsOf = (text) => text.split("\n").filter((line) => line.startsWith("- "));

test("a search goes through all uploads: exact matches first, then passages", async () => {
  const { ask } = await withUploads({
    "report.pdf": pdf("The harbour was dredged.", "Shipping rose to 1,577 crates in the north."),
    "notes.md": "# Fleet\n\nTwo ships rose from the dock.\n\n# Staff\n\nNobody left.",
    "book.xlsx": workbook({
      Ports: [
        ["Port", "Crates"],
        ["Oslo", 1577],
      ],
    }),
    "mail.tar": tar({ "a.txt": "本社は東京都にある。" }),
    "photo.png": png(),
  });
  const search = async (query, more) => hitsOf(await ask("search_upload", { query, ...more }));
  assert.deepEqual(await search("1577"), [
    '- "report.pdf", page 2, line 7: Shipping rose to 1,577 crates in the north.',
    '- "book.xlsx", line 5, sheet "Ports": | Port | Crates | … | Oslo | 1577 |',
  ]);
  const [exact, ranked] = await search("ships rose");
  assert.equal(exact, '- "notes.md", line 3, under "Fleet": Two ships rose from the dock.');
  assert.match(ranked, /^- "report.pdf", page 2/);
  assert.match(
    (await search("How many crates were shipped?", { upload: "report.pdf" }))[0],
    /page 2/,
  );
  assert.match((await search("東京の本社"))[0], /^- "mail.tar", file "a.txt"/);
  assert.match(
    await ask("search_upload", { query: "zebra" }),
    /Try other words.\n\[Not searched.*photo.png/,
  );
});

test("a list names each upload, its tables and what is unread", async () => {
  const { ask, ids } = await withUploads([
    ["a.csv", "N\n1\n2\n"],
    ["scan.pdf", pdf("Words.", { picture: "page" })],
    ["a.csv", "N\n5\n"],
  ]);
  const list = await ask("list_uploads");
  assert.match(
    list,
    new RegExp(`scan.pdf \\(upload "${ids[1]}"\\): application/pdf.* 2 pages.*scans`),
  );
  assert.match(list, new RegExp(`"${ids[0]}" \\(2 rows.*"a.csv" \\(1 row`, "s"));
  assert.match(await ask("query_upload", { sql: `SELECT sum(N) FROM "${ids[0]}"` }), /\| 3 \|/);
});

const clause = (number, days = 30) =>
  `The party of lot ${number} shall pay fee ${number * 7} within ${days} days of the notice given under schedule ${number * 13}, unless it objects in writing.`;
const contract = () => Array.from({ length: 240 }, (_, index) => clause(index + 1));

async function changes(before, after, [one, other] = ["a.md", "b.md"]) {
  const join = (content) => (Array.isArray(content) ? content.join("\n\n") : content);
  const { ask } = await withUploads({ [one]: join(before), [other]: join(after) });
  return ask("compare_uploads", { upload: one, with: other });
}

test("two changed numbers in a long contract come back by word", async () => {
  const text = await changes(
    contract(),
    contract().with(16, clause(17, 45)).with(200, clause(201, 14)),
  );
  assert.ok(text.length < 600);
  assert.deepEqual(hitsOf(text), [
    "- Changed at line 33: … lot 17 shall pay fee 119 within <del>30</del><ins>45</ins> days of the notice given under schedule …",
    "- Changed at line 401: … lot 201 shall pay fee 1407 within <del>30</del><ins>14</ins> days of the notice given under schedule …",
  ]);
});

test("moved text is told from changed, added and removed text", async () => {
  const after = contract()
    .with(9, "A wholly new <b>promise</b>.")
    .toSpliced(49, 1)
    .toSpliced(98, 2);
  after.splice(150, 0, clause(100), clause(101));
  after.splice(200, 0, clause(50, 60));
  after.push("Signed in Oslo.");
  const found = hitsOf(
    await changes(contract().concat("Old end.", "Kept."), after.concat("Old end.")),
  );
  assert.match(
    found[0],
    /^- Changed at line 19: <del>The party of lot 10 .*<\/del><ins>A wholly new/,
  );
  assert.match(
    found[1],
    /^- Moved from line 199 to line 301: The party of lot 100 .*\(and the next 1\)$/,
  );
  assert.match(
    found[2],
    /^- Moved and changed from line 99 to line 401: .*<del>30<\/del><ins>60<\/ins>/,
  );
  assert.deepEqual(found.slice(3), [
    "- Added at line 481: Signed in Oslo.",
    "- Removed from line 483: Kept.",
  ]);
});

test("the format, where lines break and a run of new numbers are no noise", async () => {
  const html = "<h1>Terms</h1><p>It’s <b>one</b> sentence. And another.</p>";
  assert.match(
    await changes(html, "Terms\nIt's one sentence.\nAnd another.", ["a.html", "b.txt"]),
    /^No text changed/,
  );
  const numbered = (lines) => lines.map((line, index) => `(${index + 1}) ${line}`);
  const found = hitsOf(
    await changes(numbered(contract()), numbered(contract().toSpliced(5, 0, "New duty."))),
  );
  assert.ok(found.length <= 3, found.join("\n"));
  assert.match(found.join("\n"), /New duty.*only the leading number changed/s);
});

test("tables are compared by cell, past a new column and a new order", async () => {
  const before = "Item,Price,Stock\nNail,1,5\nBolt,2,6\nNut,3,7\nPin,4,8\nRod,5,9\n";
  const after =
    "Item,Colour,Price,Stock\nRod,red,5,9\nNail,red,1,5\nBolt,red,2.5,6\nPin,red,4,8\nCog,red,9,1\n";
  assert.deepEqual(hitsOf(await changes(before, after, ["a.csv", "b.csv"])), [
    '- Added at line 1: the column "Colour"',
    "- Moved, and otherwise the same: 1 row to line 3",
    '- Changed at line 5, in the row "Bolt": Price: 2 → 2.5',
    "- Removed from line 5: | Nut | 3 | 7 |",
    "- Added at line 7: | Cog | 9 | 1 |",
  ]);
});

test("workbooks are compared by what they store, and a formula may move with its row", async () => {
  const row = (name, at, factor = 2) => [name, 0, { value: 0, formula: `B${at}*${factor}` }];
  const book = (...rows) => workbook({ S: [["Name", "N", "Twice"], ...rows] });
  const [before, after] = [
    book(row("a", 2), row("b", 3)),
    book(["new", 1, 2], row("a", 3), row("b", 4, 3)),
  ];
  assert.deepEqual(hitsOf(await changes(before, after, ["a.xlsx", "b.xlsx"])), [
    '- Added at sheet "S", row 2: | new | 1 | 2 |',
    '- Changed at sheet "S", row 4, in the row "b": Twice: 0 (=B3\\*2) → 0 (=B4\\*3)',
  ]);
});
