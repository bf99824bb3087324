// Files in messages, from the person and from the agent.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { convert } from "satchel-wasm";
import { noise, pdf } from "../../js/support/fixtures.js";
import { workbook } from "../../js/support/workbook.js";
import { openChat } from "../support/example.js";
import { photo } from "../support/fixtures.js";
import { filesIn } from "../support/provider.js";

const REPORT = pdf("Sales rose in spring.");

test("files attached on the example's page are still files after a reload", async (t) => {
  const steps = [
    { tool: "place_upload", input: { upload: "report #1.pdf", path: "copy.pdf" } },
    { tool: "send_file", input: { path: "copy.pdf" } },
  ];
  // The first request asks for the photo's text, of which it has none.
  const answers = ["", ...steps];
  const { page, requests, ask, remove } = await openChat(
    t,
    (_, step) => answers[step] ?? "Here is your copy.",
  );

  await page.locator("input[type=file]").setInputFiles([
    { name: "report #1.pdf", mimeType: "application/pdf", buffer: REPORT },
    { name: "photo.jpg", mimeType: "image/jpeg", buffer: await photo("jpeg", 640, 480) },
    { name: "in-parts.bin", mimeType: "application/octet-stream", buffer: noise(9 << 20) },
    { name: "broken.pdf", mimeType: "application/pdf", buffer: Buffer.from("%PDF-1.7 cut off") },
  ]);
  await page.locator(".tile", { hasText: "broken.pdf" }).getByRole("alert").waitFor();
  await page.getByText("Ready", { exact: true }).nth(2).waitFor();
  await remove("broken.pdf");
  await ask("Send me a copy of the report.");
  await page.getByText("Here is your copy.").waitFor();
  assert.deepEqual(
    filesIn(requests[1]).map(({ type }) => type),
    ["application/pdf", "image/jpeg"],
  );

  await page.reload();
  await page.getByText("Here is your copy.").waitFor();
  const names = await page
    .getByRole("link")
    .evaluateAll((links) => links.map((link) => link.download));
  assert.deepEqual(names, ["report #1.pdf", "photo.jpg", "in-parts.bin", "copy.pdf"]);
  await page.waitForFunction(() => document.querySelector("article img").naturalWidth === 640);
  for (const name of ["report #1.pdf", "copy.pdf"]) {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name }).click(),
    ]);
    assert.deepEqual(
      [download.suggestedFilename(), await readFile(await download.path())],
      [name, REPORT],
    );
  }

  const link = await page
    .getByRole("link")
    .first()
    .evaluate(({ href }) => href);
  assert.equal((await fetch(link)).status, 403, "without the visitor's cookie");
});

test("a turn queries a workbook, writes a Word file and sends it", async (t) => {
  const sql = 'SELECT City, sum(Amount) FROM "sales.xlsx/Q1" GROUP BY 1';
  const result = (request) =>
    JSON.parse(`"${/\| City \| sum.*?\|\\n\\n/.exec(JSON.stringify(request))[0]}"`);
  const steps = [
    () => ({ tool: "query_upload", input: { sql } }),
    (request) => ({
      tool: "create_document",
      input: { path: "sums.docx", markdown: `# Sums\n\n${result(request)}` },
    }),
    () => ({ tool: "send_file", input: { path: "sums.docx" } }),
  ];
  const { page, ask } = await openChat(
    t,
    (request, step) => steps[step]?.(request) ?? "Here it is.",
  );
  const buffer = workbook({
    Q1: [
      ["City", "Amount"],
      ["Oslo", 10],
      ["Pune", 2.5],
      ["Oslo", 5],
    ],
  });
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "sales.xlsx", mimeType: "application/octet-stream", buffer });
  await page.getByText("Ready", { exact: true }).waitFor();
  await ask("Write up the sums by city in Word.");
  await page.getByText("Here it is.").waitFor();
  assert.deepEqual(await page.locator(".step").allTextContents(), [
    "Calculated with your tables",
    "Wrote sums.docx",
  ]);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "sums.docx" }).click(),
  ]);
  const { markdown } = await convert(await readFile(await download.path()));
  assert.match(markdown, /^# Sums\n.*\| Oslo \| 15 \|\n\| Pune \| 2.5 \|/s);
});
