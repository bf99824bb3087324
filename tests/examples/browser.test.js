// The browser example in Chromium. SATCHEL_SCREENSHOT=docs/showcase.png writes the README's picture.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertAccessible, PHONE } from "../js/support/browser.js";
import { pdf, pdfOf, pdfStream, png } from "../js/support/fixtures.js";
import { latch } from "../js/support/helpers.js";
import { lockedPdf } from "../js/support/locked-pdf.js";
import { workbook, zip } from "../js/support/workbook.js";
import {
  button,
  choose,
  content,
  focused,
  hand,
  inkOf,
  inView,
  open,
  opened,
  scrollToEnd,
  serveShowcase,
  showTab,
} from "./support/browser-showcase.js";

const visit = serveShowcase();

const REPORT = readFileSync(new URL("../../samples/report.pdf", import.meta.url));
const numbered = (length, make) => Array.from({ length }, (_, index) => make(index + 1));
const sheet = (page, number) => page.locator(`figure[data-page="${number}"]`);
const marked = (page) => content(page).locator("[aria-current]");
const matches = (page, text) => page.locator("output", { hasText: text }).waitFor();
const alertOf = (page) => page.getByRole("alert").textContent();

test("a sample PDF shows its page beside its Markdown, and nothing is sent anywhere", async (t) => {
  const requests = [];
  const prepare = (context) => context.on("request", (request) => requests.push(request));
  const page = await visit(t, { prepare });
  await assertAccessible(page);
  await page.getByRole("button", { name: "A PDF report" }).click();

  await content(page).getByRole("heading", { name: "Harbour traffic report" }).waitFor();
  await content(page).getByRole("cell", { name: "38200" }).click();
  await sheet(page, 1).locator(".box").waitFor();
  await content(page)
    .locator("img[src]")
    .evaluate((image) => image.decode());
  const pages = await page.getByRole("region", { name: "Pages" }).boundingBox();
  assert.ok(pages.x + pages.width <= (await content(page).boundingBox()).x);
  await assertAccessible(page);
  await page.mouse.move(0, 0);
  const path = process.env.SATCHEL_SCREENSHOT;
  if (path) await page.screenshot({ path });

  const { origin } = new URL(page.url());
  const sent = requests.filter(
    (it) => it.method() !== "GET" || new URL(it.url()).origin !== origin,
  );
  assert.deepEqual(sent, []);
  assert.ok(requests.some((request) => request.url().includes("converter")));
});

test("the other samples open, and a file without pages gets the whole width", async (t) => {
  const page = await visit(t);
  await page.getByRole("button", { name: "A Word document" }).click();
  await content(page).getByRole("img", { name: "Ships by quarter, as bars" }).waitFor();
  assert.equal(await page.getByRole("region", { name: "Pages" }).count(), 0);
  await button(page, "Note 1").click();
  assert.match(await page.locator("[data-kind=note]:focus").textContent(), /^1 The wait runs/);

  await button(page, "Close").click();
  await page.getByRole("button", { name: "A workbook" }).click();
  await content(page).getByRole("heading", { name: "Quays" }).waitFor();
});

test("a file can be chosen, dropped or pasted", async (t) => {
  const page = await visit(t);
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Choose a file").click();
  await (await chooser).setFiles({ name: "a.txt", mimeType: "", buffer: Buffer.from("Chosen") });
  await content(page).getByText("Chosen").waitFor();
  for (const way of ["drop", "paste"]) {
    await hand(page, way, { "b.txt": `Came by ${way}` });
    await content(page).getByText(`Came by ${way}`).waitFor();
  }
  await hand(page, "drop", { "c.txt": "One", "d.txt": "Two" });
  await opened(page, "c.txt");
  assert.match(await page.textContent("#surplus"), /only the first was taken/);
});

test("a block's box covers its ink on a page of any size, crop and turn", async (t) => {
  const page = await visit(t);
  const shapes = ["/MediaBox [0 0 300 200]", "/MediaBox 6 0 R /CropBox [50 50 900 400] /Rotate 90"];
  for (const [index, shape] of shapes.entries()) {
    const file = pdfOf([
      "<< /Type /Catalog /Pages 2 0 R >>",
      `<< /Type /Pages /Count 1 /Kids [3 0 R] ${shape} >>`,
      "<< /Type /Page /Parent 2 0 R /Resources << /Font << /F 4 0 R >> >> /Contents 5 0 R >>",
      "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
      pdfStream("", "BT /F 20 Tf 150 80 Td (Lighthouse) Tj ET"),
      "[0 0 1200 1600]",
    ]);
    await open(page, `${index}.pdf`, file);
    await content(page).getByText("Lighthouse").click();
    const { inside, outside } = await inkOf(sheet(page, 1));
    assert.ok(inside > 0, shape);
    assert.equal(outside, 0, shape);
  }
});

test("the keyboard alone marks a block, and a click on the page leads back", async (t) => {
  const page = await visit(t);
  await open(page, "report.pdf", REPORT);
  await content(page).getByText("Plans for next year").waitFor();
  assert.equal(await focused(page).textContent(), "report.pdf");
  const stops = ["Copy Markdown", "Save Markdown", "Pages", "Markdown", "Search the file"];
  for (const name of [...stops, "Previous match", "Next match", "Content"]) {
    await page.keyboard.press("Tab");
    assert.equal(await focused(page).evaluate((it) => it.ariaLabel ?? it.textContent.trim()), name);
  }
  for (let blocks = 0; blocks < 5; blocks++) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  assert.equal(await marked(page).textContent(), "Plans for next year");
  await inView(sheet(page, 2).locator(".box"));
  assert.equal(await page.textContent("#announcer"), "Marked on page 2.");

  await page.getByRole("tab", { name: "Markdown" }).press("ArrowRight");
  await page.getByRole("region", { name: "Markdown source" }).getByText("## Plans").waitFor();
  const paper = sheet(page, 1).locator(".paper");
  const scale = (await paper.boundingBox()).width / 595;
  await paper.click({ position: { x: 200 * scale, y: 240 * scale } });
  await marked(page).getByText("38,200").waitFor();
});

test("of 2,000 pages only those in view are drawn, and search leads to any", async (t) => {
  const page = await visit(t);
  const lineOf = (number) => ([700, 1999].includes(number) ? "A buoy drifts." : "All is calm.");
  const pages = numbered(2000, (number) => ({
    lines: [`${"word ".repeat(number % 7)}${lineOf(number)}`],
  }));
  await open(page, "log.pdf", pdf(...pages));
  await sheet(page, 1).locator("img").waitFor();

  await page.getByRole("searchbox").fill("BUOY");
  await matches(page, "1 of 2, page 700");
  await page.getByRole("searchbox").press("Enter");
  await matches(page, "2 of 2, page 1999");
  await inView(sheet(page, 1999).locator(".box"));
  await inView(marked(page).filter({ hasText: "buoy" }));
  assert.equal(await page.evaluate(() => String(...CSS.highlights.get("match"))), "buoy");
  await sheet(page, 1).locator("img").waitFor({ state: "detached" });
  assert.ok((await page.locator(".paper img").count()) < 10);

  await button(page, "Previous match").click();
  await inView(sheet(page, 700).locator(".box"));
  await page.getByRole("searchbox").fill("kraken");
  await matches(page, "No match");
  assert.equal(await page.locator(".box, [aria-current]").count(), 0);
});

test("200,000 rows are all within reach, and few of them in the page", async (t) => {
  const page = await visit(t, { permissions: ["clipboard-read", "clipboard-write"] });
  const rows = numbered(200_000, (number) => `Bøat ${number}x,${number}`);
  await open(page, "boats.csv", ["Name,Tonnes", ...rows].join("\n"));
  await scrollToEnd(content(page), "Bøat 200000x");
  const header = content(page).locator("table").last().locator("th");
  assert.deepEqual(await header.allTextContents(), ["Name", "Tonnes"]);

  await page.getByRole("searchbox").fill("Bøat 123456x");
  await inView(content(page).locator("tr[aria-current]", { hasText: "Bøat 123456x" }));
  assert.ok((await content(page).locator("tr").count()) < 3000);
  await page.getByRole("searchbox").fill("bøat");
  await matches(page, /^1 of [\d,]+\+$/);

  const download = page.waitForEvent("download");
  await button(page, "Save Markdown").click();
  assert.equal((await download).suggestedFilename(), "boats.md");
  const saved = readFileSync(await (await download).path(), "utf8");
  assert.equal(saved.match(/^\| Bøat /gm).length, 200_000);
  await button(page, "Copy Markdown").click();
  await page.getByText("Copied the Markdown.").waitFor();
  assert.ok((await page.evaluate(() => navigator.clipboard.readText())) === saved);
});

test("long code, lists and lines keep their form from part to part", async (t) => {
  const page = await visit(t);
  await open(page, "long.py", numbered(5000, (number) => `# step ${number}.`).join("\n"));
  await page.getByRole("searchbox").fill("step 4321");
  assert.match(await content(page).locator("code[aria-current]").textContent(), /# step 4321\.\n/);

  const items = numbered(5000, (number) => `    - Item ${number}.`).join("\n");
  await open(page, "list.md", `[Home][h]\n\n- A\n  - B\n${items}\n\n[h]: https://example.com/\n`);
  await content(page).getByRole("link", { name: "Home" }).waitFor();
  await page.getByRole("searchbox").fill("Item 4999");
  assert.equal(await content(page).locator("li[aria-current]").textContent(), "Item 4999.");

  await open(page, "line.txt", `${"sø ".repeat(500_000)}shore`);
  await scrollToEnd(content(page), "shore");
  const shown = await content(page).textContent();
  assert.ok(shown.length < 200_000);
  assert.doesNotMatch(shown, /\ufffd/);
});

test("Satchel's own marks are shown as what they mean", async (t) => {
  const page = await visit(t);
  const markdown = `Was <del>ten</del> <ins>twelve</ins> m<sup>2</sup>, $5 or $6, $a_1 \\{b\\}_2$.[^c-1]

| Quay |
| --- |
| North<br>South |

*[A remark.]*

[^c-1]: checked
`;
  await open(page, "marks.md", markdown);
  const texts = (selector) => content(page).locator(selector).allInnerTexts();
  await content(page).locator("table").waitFor();
  assert.deepEqual(await texts("del, ins, sup"), ["ten", "twelve", "2", "c-1"]);
  assert.deepEqual(await texts("code, td"), ["$a_1 \\{b\\}_2$", "North\nSouth"]);
  assert.deepEqual(await texts("p[data-kind]"), ["A remark.", "c-1 checked"]);

  await open(page, "scan.pdf", pdf("A page of text.", { picture: "page" }));
  await content(page).getByText("A page of text.").waitFor();
  assert.deepEqual(await texts("[data-kind=marker]"), ["PAGE 1", "PAGE 2"]);
  const warnings = page.getByRole("region", { name: "Warnings" });
  assert.match(await warnings.textContent(), /Page 2 is a scan/);

  await open(page, "cut.zip", zip({ "a.txt": "Whole", "b.pdf": "%PDF-1.7 cut off" }));
  assert.match(await warnings.textContent(), /Only a part of this file was read\..*b\.pdf/s);
  await assertAccessible(page);

  await open(page, "photo.png", png());
  await sheet(page, 1).locator("img").waitFor();
  assert.match(await warnings.textContent(), /No text was taken/);
});

test("nothing in a file runs, loads or restyles, even without the page's policy", async (t) => {
  const page = await visit(t, { bypassCSP: true });
  const { origin } = new URL(page.url());
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const markdown = `<script>window.ran = 1</script>

<img src="beacon" onerror="window.ran = 1" srcset="${origin}/beacon 2x"> ![far](${origin}/beacon)

<style>body { display: none }</style><link rel="stylesheet" href="${origin}/beacon">

<iframe src="${origin}/beacon"></iframe><svg><image href="${origin}/beacon"/></svg>

<p id="undo" class="viewer" style="position: fixed" role="alert">Cover</p><form><input name="x"></form>

<a href="javascript:window.ran = 1">Run</a> [Near](/beacon) The end
`;
  await open(page, "<b>name.md", markdown);
  await content(page).getByText("A picture that cannot be shown").waitFor();
  await content(page).getByText("Run").click();
  const banned =
    "script, style, link, iframe, svg, form, input, img, [id], [style], [role], .viewer";
  assert.equal(await content(page).locator(".part").locator(banned).count(), 0);
  assert.deepEqual(await content(page).getByRole("link").allTextContents(), ["Picture: far"]);
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.equal(await page.locator("b").count(), 0);
  assert.deepEqual(
    requests.filter((url) => url.includes("beacon")),
    [],
  );
});

test("the SQL box lists the tables, starts with a query that works, and explains a wrong one", async (t) => {
  const page = await visit(t);
  const calls = [
    ["Quay", "Tonnes"],
    ["North", 5],
    ["North", 7],
    ["South", 1],
  ];
  await open(page, 'the "port".xlsx', workbook({ Quays: calls.slice(0, 2), Calls: calls }));
  await showTab(page, "SQL");
  const result = page.getByRole("region", { name: "Result" });
  await result.getByText("3 rows.").waitFor();
  const names = await page.locator(".tables button").allTextContents();
  assert.deepEqual(
    names.map((name) => name.split("/")[1]),
    ['Quays"', 'Calls"'],
  );

  await page
    .getByLabel("Query")
    .fill(`SELECT sum(Tonnes) AS total, '<i>*a*' AS t FROM ${names[1]}`);
  await page.getByLabel("Query").press("Control+Enter");
  await result.getByText("1 row.").waitFor();
  assert.deepEqual(await result.locator("td").allTextContents(), ["13", "<i>*a*"]);
  await assertAccessible(page);

  await page.getByLabel("Query").fill("SELECT * FROM ships");
  await button(page, "Run").click();
  assert.equal(await alertOf(page), 'There is no table "ships".');
  assert.equal(await result.count(), 0);

  await open(page, "note.txt", "No table here.");
  await showTab(page, "SQL");
  await page.getByText("This file has no tables to query.").waitFor();
});

test("each model's message is shown with its tokens", async (t) => {
  const page = await visit(t);
  const verdict = page.locator(".verdict", { hasText: "tokens" });
  const tokens = async () => Number((await verdict.locator("b").textContent()).replace(/\D/g, ""));
  await open(page, "report.pdf", REPORT);
  await showTab(page, "For a model");
  assert.match(await verdict.textContent(), /It goes as a file/);
  const asFile = await tokens();
  await page.getByLabel("Model", { exact: true }).selectOption("A text-only model");
  assert.match(await verdict.textContent(), /as text.*the model takes no PDF/);
  assert.ok((await tokens()) > 0 && (await tokens()) < asFile);
  assert.match(await page.textContent(".answer ol"), /# Harbour traffic report/);
  await assertAccessible(page);

  await open(page, "photo.png", png());
  await showTab(page, "For a model");
  for (const model of (await page.locator("option").allTextContents()).slice(0, -1)) {
    await page.getByLabel("Model", { exact: true }).selectOption(model);
    const picture = page.getByRole("img", { name: "As the model gets it" });
    assert.equal(await picture.evaluate((it) => it.decode().then(() => it.naturalWidth)), 320);
  }
});

test("a locked file asks for its password until it is right", async (t) => {
  const page = await visit(t);
  await choose(page, "locked.pdf", lockedPdf("tide", "The secret berth."));
  await page.locator("#password:focus").waitFor();
  await page.keyboard.type("ebb\n");
  assert.equal(await alertOf(page), "That password is wrong. Try again.");
  await assertAccessible(page);
  await page.keyboard.type("tide\n");
  await content(page).getByText("The secret berth.").click();
  assert.equal((await inkOf(sheet(page, 1))).outside, 0);

  await open(page, "mixed.zip", zip({ "a.txt": "Open", "b.pdf": lockedPdf("tide", "Inside.") }));
  await button(page, "Enter password").click();
  await page.keyboard.type("ebb\n");
  await page.getByRole("region", { name: "Warnings" }).getByText("does not open").waitFor();
  await button(page, "Enter password").click();
  await page.keyboard.type("tide\n");
  await content(page).getByText("Inside.").waitFor();
});

test("a broken file gets a plain sentence that looks like an error, and a way on", async (t) => {
  const page = await visit(t);
  await choose(page, "empty.pdf", "");
  assert.equal(await alertOf(page), "The file is empty.");
  assert.equal(await focused(page).textContent(), "empty.pdf could not be read");
  const colour = await page.getByRole("alert").evaluate((it) => getComputedStyle(it).color);
  const [red, green, blue] = colour.match(/\d+/g).map(Number);
  assert.ok(red > 2 * green && red > 2 * blue, colour);
  await assertAccessible(page);
  await button(page, "Back").click();
  await button(page, "Choose a file").waitFor();
});

test("each download is retried until the network is back, and no file fails of it", async (t) => {
  const down = new Set(["main", "files", "converter", "renderer", "workbench"]);
  const failed = Object.fromEntries([...down].map((name) => [name, latch()]));
  const prepare = (context) =>
    context.route("**/assets/*", (route) => {
      const name = /assets\/([a-z]+)/.exec(route.request().url())[1];
      if (!down.has(name)) return route.continue();
      failed[name].open();
      return route.abort();
    });
  const page = await visit(t, { prepare });
  const banner = page.getByRole("status").filter({ hasText: "Check your connection" });
  async function recover(name) {
    await failed[name];
    await banner.waitFor();
    assert.equal(await page.locator(".error:visible, .warnings:visible").count(), 0);
    down.delete(name);
  }

  await choose(page, "report.pdf", REPORT);
  for (const name of ["main", "files", "converter", "renderer"]) await recover(name);
  await sheet(page, 1).locator("img").waitFor();
  await showTab(page, "SQL");
  await recover("workbench");
  await page.getByRole("region", { name: "Result" }).getByText("4 rows.").waitFor();
  await banner.waitFor({ state: "detached" });
});

test("closing or replacing a file can be undone, with its place and its search", async (t) => {
  const page = await visit(t);
  await open(page, "log.txt", numbered(3000, (number) => `Entry ${number}.`).join("\n\n"));
  await page.getByRole("searchbox").fill("Entry 2500");
  await inView(marked(page));
  await button(page, "Close").click();
  assert.equal(await focused(page).textContent(), "Undo");
  await assertAccessible(page);
  await page.keyboard.press("Enter");
  await inView(content(page).getByText("Entry 2500."));

  await choose(page, "empty.txt", "");
  await page.getByRole("alert").waitFor();
  await open(page, "second.txt", "Second");
  await button(page, "Undo").click();
  assert.equal(await page.getByRole("searchbox").inputValue(), "Entry 2500");
  await button(page, "Undo").click();
  await content(page).getByText("Second").waitFor();
  await button(page, "Dismiss").click();
  assert.equal(await button(page, "Undo").count(), 0);
  assert.equal(await focused(page).textContent(), "second.txt");
});

test("a slow conversion shows progress, can be cancelled, and gives way to a second file", async (t) => {
  // It stands still in its last member, for as long as the reader of that type does not come.
  const gate = latch();
  const prepare = (context) =>
    context.route("**/assets/extras*", (route) => gate.then(() => route.continue()));
  const members = numbered(40, (number) => [`${number}.txt`, "Slow"]);
  const slow = zip({ ...Object.fromEntries(members), "z.parquet": "PAR1\0\0\0\0\0\0\0\0PAR1" });
  const page = await visit(t, { prepare });
  const progress = page.getByRole("progressbar", { name: "Reading slow.zip" });

  await choose(page, "slow.zip", slow);
  await progress.and(page.locator("[value]")).waitFor();
  await assertAccessible(page);
  await button(page, "Cancel").click();
  await button(page, "Choose a file").waitFor();

  await choose(page, "slow.zip", slow);
  await progress.waitFor();
  await hand(page, "drop", { "quick.txt": "Quick" });
  const arrived = page.context().waitForEvent("requestfinished", (it) => /extras/.test(it.url()));
  gate.open();
  await Promise.all([arrived, opened(page, "quick.txt")]);
  await showTab(page, "For a model");
  await page.locator(".answer", { hasText: "Quick" }).waitFor();
  assert.doesNotMatch(await page.textContent("body"), /slow/i);
});

test("on a phone in the dark, a tap shows its mark and every tab fits", async (t) => {
  const page = await visit(t, { viewport: PHONE, colorScheme: "dark", hasTouch: true });
  const ground = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(ground, "rgb(23, 21, 19)");
  await assertAccessible(page);
  await open(page, `${"a very long name ".repeat(5)}.pdf`, REPORT);
  await content(page).getByText("Dredge the channel").tap();
  await inView(sheet(page, 2).locator(".box"));
  await inView(marked(page));
  await assertAccessible(page);
  for (const [tab, shown] of [
    ["Source", ".source pre"],
    ["SQL", ".result td"],
    ["For a model", ".answer li"],
  ]) {
    await showTab(page, tab);
    await page.locator(shown).first().waitFor();
    await assertAccessible(page);
  }
});
