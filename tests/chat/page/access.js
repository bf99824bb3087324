// Who can use the page, and whose chat they reach.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, DESKTOP, PHONE } from "../../js/support/browser.js";
import { lockedPdf } from "../../js/support/locked-pdf.js";
import { openChat, sharedServer } from "../support/example.js";

const WIDE = "long".repeat(60);
const MARKDOWN = `# Sums\n\n#### Detail\n\n| A | B |\n|---|---|\n| ${WIDE} | 2 |\n\n- [x] done\n\n\`\`\`\n${WIDE}\n\`\`\`\n\n${WIDE} [a link](https://example.com)`;

test("the page has no barriers, wide and light or narrow and dark", async (t) => {
  const answers = [{ tool: "read_upload", input: {} }, MARKDOWN, { status: 401, message: "No." }];
  const { page, log, attach, ask, button, alert } = await openChat(t, (_, step) => answers[step]);
  async function check() {
    for (const [size, colorScheme] of [
      [DESKTOP, "light"],
      [PHONE, "dark"],
    ]) {
      await page.setViewportSize(size);
      await page.emulateMedia({ colorScheme });
      await assertAccessible(page);
    }
  }
  await check();
  await attach(`${WIDE.slice(0, 80)}.txt`, Buffer.from("Notes"));
  await ask(WIDE);
  await ask("And?");
  await alert("refused this chat's key").waitFor();
  await attach("pay.pdf", lockedPdf("sesame", "Pay"), "Locked");
  await attach("broken.pdf", Buffer.from("%PDF-1.7 cut off"), "Failed");
  await check();
  assert.equal(await log.evaluate((it) => it.scrollWidth - it.clientWidth), 0);
  const speakers = await log.getByRole("heading", { level: 2 }).allTextContents();
  assert.deepEqual(speakers, ["You", "Assistant", "You"]);
  await button("Erase chat").click();
  await check();
});

test("the keyboard alone attaches, removes, writes lines and sends", async (t) => {
  // Playwright needs a moment to start watching for the dialog, and a key press does not wait for it.
  const prepare = (page) => page.on("filechooser", () => {});
  const { page, log, tile, history } = await openChat(t, undefined, { prepare });
  const { keyboard } = page;
  const focused = () =>
    page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  async function press(...keys) {
    for (const key of keys) await keyboard.press(key);
  }
  assert.equal(await focused(), "Message");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press("Tab", "Enter")]);
  await chooser.setFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("Notes") });
  await tile("a.txt").getByText("Ready").waitFor();

  await press("Shift+Tab", "Shift+Tab", "Enter");
  assert.equal(await focused(), "Cancel");
  await press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.equal(await focused(), "Remove a.txt");
  await press("Enter", "Tab", "Enter");
  assert.equal(await focused(), "Message");

  await press("Enter", "a", "Shift+Enter", "b", "Enter");
  await log.getByText("Done.").waitFor();
  await page.getByRole("status").getByText("The assistant has answered.").waitFor();
  assert.deepEqual((await history())[0].parts, [{ type: "text", text: "a\nb" }]);
  assert.equal(await focused(), "Message");
});

test("only a chat's owner can ask it anything, and only a proper question", async () => {
  const post = async (action, cookie, body) => {
    const init = { method: "POST", headers: { cookie }, body };
    return (await fetch(`${sharedServer.url}/chats/mine/${action}`, init)).status;
  };
  for (const action of ["ask", "retry", "stop", "erase"])
    assert.equal(await post(action, "chat=theirs"), 403);
  const link = { type: "file", url: sharedServer.url, mediaType: "text/plain", filename: "a" };
  for (const body of [
    null,
    { id: "a", text: "", files: [] },
    { id: "a", text: "b", files: [link] },
  ])
    assert.equal(await post("ask", "chat=mine", JSON.stringify(body)), 400);
});
