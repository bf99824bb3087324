// The page of examples/worker, in Chromium against workerd.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { assertAccessible, launchBrowser, PHONE } from "../js/support/browser.js";
import { noise, pdf, tar } from "../js/support/fixtures.js";
import { latch, listen, until } from "../js/support/helpers.js";
import { lockedPdf } from "../js/support/locked-pdf.js";
import { newVisitor, startExample } from "./support/worker-example.js";

const REPORT = pdf({
  title: "Quarterly report",
  lines: ["Revenue rose by 12% in the north.", "The chart shows both by month."],
  picture: true,
});
const LOCKED = lockedPdf("sesame", "Sales rose.");
const BROKEN = "%PDF-1.7 cut off";

let browser;
let worker;

before(async () => {
  browser = await launchBrowser();
  worker = await startExample();
});
after(() => Promise.all([browser?.close(), worker?.close()]));

const visit = (t) => newVisitor(t, browser, worker.url);
const button = (within, name) => within.getByRole("button", { name, exact: true });
const dialogOf = (page) => page.getByRole("alertdialog");
const hasFocus = (locator) => until(() => locator.evaluate((it) => it === document.activeElement));
const refusal = (status, code, message) => ({ status, json: { error: { code, message } } });

async function loadedWidth(image) {
  await image.scrollIntoViewIfNeeded();
  return until(() => image.evaluate((it) => it.naturalWidth));
}

async function download(page, link) {
  const [saved] = await Promise.all([page.waitForEvent("download"), link.click()]);
  return readFileSync(await saved.path());
}

/** Scrolls the open view until no more of its text is to come. */
async function readToEnd(card) {
  const pane = card.locator(".pane");
  await pane.locator("> :not(.more)").first().waitFor();
  await until(() =>
    pane.evaluate((it) => {
      it.scrollTop = it.scrollHeight;
      return !it.querySelector(".more");
    }),
  );
  return pane;
}

test("a dropped file is rendered, with its raw text, attachment block and original at hand", async (t) => {
  const { page, open, cardWith } = await visit(t);
  await open();
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "report.pdf"));
      return transfer;
    },
    [...REPORT],
  );
  await page.dispatchEvent("#drop", "drop", { dataTransfer });

  const card = await cardWith("report.pdf", "Ready");
  await card.getByRole("heading", { name: "Quarterly report" }).waitFor();
  assert.equal(await card.locator(".page-marker").textContent(), "page 1");
  assert.equal(await loadedWidth(card.locator("img")), 320);
  const [, ...facts] = await card.locator(".facts li").allTextContents();
  assert.deepEqual(facts, ["1 page", "Has pictures"]);
  await page.getByRole("status").getByText("report.pdf: ready.").waitFor();

  await card.getByText("Markdown", { exact: true }).click();
  assert.match(await card.locator("pre").textContent(), /# Quarterly report.*The chart/s);
  await card.getByText("Attachment block").click();
  assert.match(await card.locator(".block pre").textContent(), /^<attachment /);
  await card.getByText("Files", { exact: true }).click();
  await card.getByRole("link", { name: /^images\// }).waitFor();

  await page.reload();
  const original = await card.getByRole("link", { name: "Original" }).getAttribute("href");
  assert.deepEqual(await (await page.request.get(worker.url + original)).body(), REPORT);
});

test("tables, changes, line breaks and footnotes are rendered, and so are an archive's members", async (t) => {
  const { open, choose, cardWith } = await visit(t);
  await open();
  const notes = "| a | b |\n|---|---|\n| <ins>new</ins> | <del>old</del><br>x |\n\n[^1]: Ibid.";
  await choose({ "all.tar": tar({ "notes.md": notes, "my report (1).pdf": REPORT }) });
  const pane = await readToEnd(await cardWith("all.tar", "Ready"));
  assert.equal(await pane.locator("td ins").textContent(), "new");
  assert.equal(await pane.locator("td:has(br) del").textContent(), "old");
  assert.match(await pane.textContent(), /\[\^1\]: Ibid\./);
  assert.equal(await loadedWidth(pane.locator("img")), 320);
});

test("nothing in a file or its name runs, loads from elsewhere or changes the page", async (t) => {
  const { page, open, choose, cardWith, requests } = await visit(t);
  const elsewhere = await listen((_, response) => response.end());
  t.after(elsewhere.close);
  await open();
  const markup = [
    "Plain start",
    "<script>document.title = 'ran'</script>",
    `<style>body { display: none }</style><link rel="stylesheet" href="${elsewhere.url}/a.css">`,
    `<img src="missing.png" onerror="document.title = 'ran'" srcset="${elsewhere.url}/b.png">`,
    `![chart](${elsewhere.url}/c.png) ![own](/session) ![up](../../limits) ![odd](%zz)`,
    `<iframe src="${elsewhere.url}"></iframe><video poster="${elsewhere.url}/d.png"></video>`,
    '<p id="cards" class="error" style="position: fixed" data-state="busy" aria-live="polite">x</p>',
    '<form name="querySelector"><input type="password"><button>Unlock</button></form>',
    `<a href="javascript:document.title = 'ran'">run</a> [route](/session)`,
  ];
  await choose({ "<b>name.md": markup.join("\n\n") });
  const card = await cardWith(/name\.md$/, "Ready");
  const pane = await readToEnd(card);
  const found = await pane.evaluate((it) =>
    [...it.querySelectorAll("*")].map((node) =>
      [node.localName, ...node.getAttributeNames()].join(),
    ),
  );
  assert.deepEqual(new Set(found), new Set(["p", "a,href,target,rel"]));
  const links = await pane.locator("a").evaluateAll((all) => all.map(({ href }) => href));
  assert.deepEqual(links, [`${elsewhere.url}/c.png`]);
  assert.deepEqual([await page.title(), await page.locator("b").count()], ["Satchel", 0]);
  assert.deepEqual(
    requests.filter((url) => !url.startsWith(worker.url)),
    [],
  );
});

test("a long table is loaded as it is scrolled, whole in every row, and can be downloaded", async (t) => {
  const { page, open, choose, cardWith } = await visit(t);
  await open();
  const rows = Array.from({ length: 1500 }, (_, id) => [String(id), "žluť 語".repeat(15)]);
  rows[700][1] = "語".repeat(30_000);
  await choose({ "long.csv": ["id,text", ...rows].join("\n") });
  const card = await cardWith("long.csv", "Ready");
  await card.getByRole("button", { name: /^Show more/ }).waitFor();
  assert.ok((await card.locator("tr").count()) < 500);

  const pane = await readToEnd(card);
  const shown = await pane
    .locator("tbody tr")
    .evaluateAll((all) => all.map(({ cells }) => [...cells].map((cell) => cell.textContent)));
  assert.deepEqual(shown, rows);
  assert.deepEqual(new Set(await pane.locator("th").allTextContents()), new Set(["id", "text"]));

  const saved = await download(page, card.getByRole("link", { name: "Download Markdown" }));
  assert.ok(saved.length > 300_000);
  await card.getByText("Markdown", { exact: true }).click();
  assert.equal(await (await readToEnd(card)).textContent(), saved.toString());
});

test("a cut breaks no code block, list or character", async (t) => {
  const { open, choose, cardWith } = await visit(t);
  await open();
  const filler = "é".repeat(100);
  const code = Array.from({ length: 700 }, (_, id) => `# <b>${id} ${filler}\n\n`).join("");
  const items = Array.from({ length: 400 }, (_, id) => `${id + 1}. ${filler}\n     - below\n`);
  const line = "語😀".repeat(20_000);
  await choose({ "long.md": `\`\`\`\n${code}\`\`\`\n\n${items.join("")}\n${line}\n` });
  const pane = await readToEnd(await cardWith("long.md", "Ready"));
  assert.equal((await pane.locator("pre").allTextContents()).join(""), code);
  const numbers = await pane
    .locator("> ol")
    .evaluateAll((all) =>
      all.flatMap((list) => [...list.children].map((_, at) => list.start + at)),
    );
  assert.deepEqual(
    numbers,
    items.map((_, at) => at + 1),
  );
  assert.equal(await pane.locator("> ol > li > ul > li").count(), 400);
  assert.equal((await pane.locator("> p").allTextContents()).join(""), line);
});

test("a removal is confirmed, and double clicks remove one file at most", async (t) => {
  const { page, open, store, stored, card } = await visit(t);
  await store({ "a.txt": "A", "b.txt": "B", "c.txt": "C" });
  await open();
  await button(page, "Remove b.txt").dblclick();
  assert.match(await dialogOf(page).textContent(), /b\.txt/);
  // As when the dialog's button comes to lie under the second click.
  await button(dialogOf(page), "Remove").dispatchEvent("click", { detail: 2 });
  await button(dialogOf(page), "Keep").click();
  assert.deepEqual(await stored(), ["a.txt", "b.txt", "c.txt"]);

  await button(page, "Remove b.txt").dblclick();
  await button(dialogOf(page), "Remove").dblclick();
  await card("b.txt").waitFor({ state: "detached" });
  await button(page, "Remove a.txt").dispatchEvent("click", { detail: 2 });
  assert.equal(await dialogOf(page).count(), 0);
  assert.deepEqual(await stored(), ["a.txt", "c.txt"]);
});

test("a file that is removed on its way does not come back", async (t) => {
  const { page, open, choose, stored, card } = await visit(t);
  const [arrived, mayAnswer] = [latch(), latch()];
  await page.route(/uploads\/[\w-]+$/, async (route) => {
    arrived.open();
    await mayAnswer;
    await route.continue();
  });
  await open();
  await choose({ "a.txt": "A" });
  await arrived;
  await button(page, "Remove a.txt").click();
  await button(dialogOf(page), "Remove").click();
  await card("a.txt").getByText("Removing").waitFor();
  mayAnswer.open();
  await card("a.txt").waitFor({ state: "detached" });
  assert.deepEqual(await stored(), []);
});

test("the cookie lasts, each visit renews it, and no one else reaches the session", async (t) => {
  const { page, open, routes } = await visit(t);
  const [cookie] = await page.context().cookies();
  await page.context().addCookies([{ ...cookie, expires: Date.now() / 1000 + 3600 }]);
  await open();
  await page.getByText("None yet").waitFor();
  const [{ value, expires, httpOnly, sameSite, secure }] = await page.context().cookies();
  assert.deepEqual([value, httpOnly, sameSite, secure], [cookie.value, true, "Lax", false]);
  assert.equal(Math.round((expires - Date.now() / 1000) / 86_400), 365);
  const { limits } = await (await page.request.get(`${routes}/limits`)).json();
  assert.equal(limits.expireIdleAfterMs, 365 * 86_400_000);

  // Miniflare takes the URL that the Worker sees from this header.
  const headers = { "MF-Original-URL": "https://files.example/session" };
  const overHttps = await fetch(`${worker.url}/session`, { headers });
  assert.match(overHttps.headers.get("set-cookie"), /; Secure/);
  const posted = await fetch(`${worker.url}/session`, { method: "POST" });
  assert.deepEqual([posted.status, posted.headers.get("set-cookie")], [405, null]);
  assert.equal((await fetch(`${routes}/uploads`)).status, 403);
});

test("past 100 files all are listed, newest first, and only an opened one is fetched", async (t) => {
  const { page, open, store, card, requests } = await visit(t);
  const names = Array.from({ length: 103 }, (_, id) => `${id}.txt`);
  await store(Object.fromEntries(names.map((name) => [name, `Text of ${name}`])));
  await open();
  await page.getByText("Text of 102.txt").waitFor();
  assert.deepEqual(await page.locator(".name").allTextContents(), names.toReversed());
  assert.equal(requests.filter((url) => url.includes("/sessions/")).length, 3);
  await button(card("0.txt"), "0.txt").click();
  await page.getByText("Text of 0.txt").waitFor();
});

test("a locked file asks for its password until it is right, also after a reload", async (t) => {
  const { page, open, choose, cardWith, requests } = await visit(t);
  await open();
  await choose({ "locked.pdf": LOCKED });
  await cardWith("locked.pdf", "Locked");
  await page.reload();
  const card = await cardWith("locked.pdf", "Locked");
  const field = card.getByLabel("Password");
  await field.fill("barley");
  await field.press("Enter");
  await card.locator(".error", { hasText: "That password does not open the file." }).waitFor();
  await hasFocus(field);
  await assertAccessible(page);
  await page.keyboard.type("sesame\n");
  await card.getByText("Sales rose.").waitFor();
  await hasFocus(button(card, "locked.pdf"));
  assert.doesNotMatch([page.url(), ...requests].join(), /sesame|barley/);
});

test("a locked file in an archive asks too", async (t) => {
  const { open, choose, cardWith } = await visit(t);
  await open();
  await choose({ "all.tar": tar({ "open.txt": "Costs fell.", "locked.pdf": LOCKED }) });
  const card = await cardWith("all.tar", "Ready");
  await card.getByText("Read only in part").waitFor();
  await card.getByText("Costs fell.").waitFor();
  await card.getByLabel("Password").fill("sesame");
  await button(card, "Unlock").click();
  await card.getByText("Sales rose.").waitFor();
  assert.equal(await card.getByLabel("Password").count(), 0);
});

test("a damaged file says why in an error, and leads to another", async (t) => {
  const { page, open, choose, cardWith } = await visit(t);
  await open();
  await choose({ "broken.pdf": BROKEN });
  const card = await cardWith("broken.pdf", "Failed");
  assert.match(await card.locator(".error p").textContent(), /PDF.*\. Save or download it again/);
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    button(card, "Choose another file").click(),
  ]);
  await chooser.setFiles({ name: "report.pdf", mimeType: "application/pdf", buffer: REPORT });
  await cardWith("report.pdf", "Ready");
});

test("a file that failed for a passing reason is read again", async (t) => {
  const { page, open, store, cardWith } = await visit(t);
  await store({ "a.txt": "Read at last" });
  await page.route(/uploads\?/, async (route) => {
    const { uploads } = await (await route.fetch()).json();
    const failure = { status: "failed", errorCode: "timeout", error: "The time ran out." };
    await route.fulfill({ json: { uploads: [{ ...uploads[0], ...failure }] } });
  });
  await open();
  await button(await cardWith("a.txt", "Failed"), "Try again").click();
  await page.getByText("Read at last").waitFor();
});

test("a refusal at any step is an error with a way on", async (t) => {
  const { page, open, choose, card } = await visit(t);
  const refuse = (url, method = "GET") => {
    let isFirst = true;
    return page.route(url, (route) => {
      if (!isFirst || route.request().method() !== method) return route.fallback();
      isFirst = false;
      return route.fulfill(refusal(400, "limit-exceeded", "Not now."));
    });
  };
  const retryAfter = (lead) =>
    button(page.locator(".error", { hasText: `${lead} Not now.` }), "Try again").click();
  await refuse(/uploads\?/);
  await refuse(/upload-async/, "POST");
  await refuse(/content\.md/);
  await refuse(/attachments/);
  await refuse(/uploads\//, "DELETE");
  await open();
  await retryAfter("Your files could not be listed.");
  await choose({ "a.txt": "Arrived" });
  await retryAfter("The file was not sent.");
  await retryAfter("The text could not be loaded.");
  await page.getByText("Arrived").waitFor();
  await page.getByText("Attachment block").click();
  await retryAfter("This could not be loaded.");
  await page.getByText("<attachment").waitFor();
  await button(page, "Remove a.txt").click();
  await button(dialogOf(page), "Remove").click();
  await retryAfter("The file was not removed.");
  await card("a.txt").waitFor({ state: "detached" });
});

test("a network fault at any step is said, waited out, and fails no file", async (t) => {
  const { page, open, choose, card, stored } = await visit(t);
  const banner = page.getByRole("status").getByText("The server cannot be reached.");
  const steps = [
    /GET .*\/session$/,
    /GET .*uploads\?/,
    /POST .*upload-async/,
    // The first of these is the upload's own last request.
    { test: (line) => /GET .*uploads\/[\w-]+$/.test(line) && polls++ > 0 },
    /POST .*reprocess/,
    /GET .*content\.md/,
    /GET .*images\//,
    /DELETE /,
  ];
  let dropped = 0;
  let polls = 0;
  await page.route(/session/, (route) => {
    const request = route.request();
    if (!steps[0]?.test(`${request.method()} ${request.url()}`)) return route.continue();
    return dropped++ % 2 ? route.fulfill({ status: 502, body: "Bad gateway" }) : route.abort();
  });
  const comeOnline = () => page.evaluate(() => dispatchEvent(new Event("online")));
  /** Keeps the present step down for more tries than the client makes by default. */
  async function outlastOutage() {
    await until(() => comeOnline().then(() => dropped > 8));
    await banner.waitFor();
    assert.equal(await page.locator('.error, [data-state="failed"]').count(), 0);
    steps.shift();
    dropped = 0;
    await comeOnline();
  }
  await open();
  await choose({ "locked.pdf": lockedPdf("sesame", { lines: ["Sales rose."], picture: true }) });
  for (const _ of ["session", "list", "upload", "polling"]) await outlastOutage();
  await until(() => comeOnline().then(() => page.getByLabel("Password").isVisible()));
  await page.getByLabel("Password").fill("sesame");
  await button(page, "Unlock").click();
  for (const _ of ["unlocking", "content", "picture"]) await outlastOutage();
  await until(() => comeOnline().then(() => banner.isHidden()));
  assert.equal(await loadedWidth(page.locator("img")), 320);

  await button(page, "Remove locked.pdf").click();
  await button(dialogOf(page), "Remove").click();
  await banner.waitFor();
  assert.equal(await card("locked.pdf").locator(".status").textContent(), "Removing");
  await outlastOutage();
  await until(() => comeOnline().then(() => card("locked.pdf").isHidden()));
  assert.deepEqual([await stored(), await banner.count()], [[], 0]);
});

test("a large file goes in parts, and leaving before it has arrived is asked about", async (t) => {
  const { page, open, choose, cardWith } = await visit(t);
  const [sending, mayGoOn] = [latch(), latch()];
  await page.route(/upload-parts\/.*\/complete/, async (route) => {
    sending.open();
    await mayGoOn;
    await route.continue();
  });
  const asksBeforeLeaving = () =>
    page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  await open();
  await choose({ "large.bin": noise((8 << 20) + 1) });
  await sending;
  assert.equal(await asksBeforeLeaving(), true);
  mayGoOn.open();
  const card = await cardWith("large.bin", "Ready");
  assert.deepEqual(await card.locator(".facts li").allTextContents(), [
    "8 MB",
    "Kept without text",
  ]);
  assert.equal(await asksBeforeLeaving(), false);
});

test("the keyboard alone chooses, reads and removes, and the focus is never lost", async (t) => {
  const { page, open, store, card } = await visit(t);
  await store({ "a.txt": "Text A", "b.txt": "Text B" });
  await open();
  await page.getByText("Text B").waitFor();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab");
  await hasFocus(page.locator("input[type=file]"));
  await press("Tab", "Tab", "Tab", "Tab", "ArrowRight");
  await card("b.txt").locator("pre").waitFor();
  await press("Shift+Tab", "Enter", "Escape");
  await hasFocus(button(page, "Remove b.txt"));
  await press("Enter");
  await hasFocus(button(dialogOf(page), "Keep"));
  await press("Tab", "Enter");
  await hasFocus(button(page, "a.txt"));
  await page.getByRole("status").getByText("b.txt: removed.").waitFor();
  await press("Enter");
  await page.getByText("Text A").waitFor();
  assert.equal(await button(page, "a.txt").getAttribute("aria-expanded"), "true");
  await press("Tab", "Tab", "Enter", "Tab", "Enter");
  await hasFocus(page.locator("input[type=file]"));
});

test("the page has no barriers at desktop and phone width, light and dark", async (t) => {
  const { page, open, store, card } = await visit(t);
  const wide = [0, 1].map((row) => Array.from({ length: 30 }, (_, at) => `cell${row}${at}`));
  await store({
    "broken.pdf": BROKEN,
    "locked.pdf": LOCKED,
    "scan.pdf": pdf({ picture: "page" }),
    [`${"wide".repeat(30)}.csv`]: wide.join("\n"),
    "report.pdf": REPORT,
  });
  await open();
  await card(/csv$/).locator(".name").click();
  await Promise.all([page.getByRole("table").waitFor(), page.locator("img").waitFor()]);
  await assertAccessible(page);
  await page.setViewportSize(PHONE);
  await page.emulateMedia({ colorScheme: "dark" });
  await assertAccessible(page);
  await card(/csv$/).locator(".remove").click();
  await assertAccessible(page);
});
