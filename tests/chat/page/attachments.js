// Files that are not yet in a message.
import assert from "node:assert/strict";
import { test } from "node:test";
import { convert } from "satchel-wasm";
import { noise, pdf } from "../../js/support/fixtures.js";
import { latch, until } from "../../js/support/helpers.js";
import { lockedPdf } from "../../js/support/locked-pdf.js";
import { never, openChat } from "../support/example.js";
import { filesIn } from "../support/provider.js";

const NOTES = Buffer.from("Some notes.");
const isEmpty = async (list) => (await list).length === 0;

test("unsent attachments are back after a reload, and sent ones are not", async (t) => {
  const { page, log, attach, ask, tile, tiles, requests } = await openChat(
    t,
    (_, step) => `Answer ${step}`,
  );
  await attach("sent.txt", NOTES);
  await ask("One");
  await log.getByText("Answer 0").waitFor();
  await attach("unsent.txt", Buffer.from("The code is 4711."));
  await page.reload();
  await tile("unsent.txt").getByText("Ready").waitFor();
  assert.equal(await tiles.count(), 1);
  await ask("Two");
  await log.getByText("Answer 1").waitFor();
  assert.match(JSON.stringify(requests[1].messages.at(-1)), /The code is 4711/);
  assert.equal(await tiles.count(), 0);
});

test("the agent cannot read an attachment that is not sent", async (t) => {
  const steps = [
    { tool: "list_uploads", input: {} },
    { tool: "read_upload", input: { upload: "unsent.txt" } },
  ];
  const attached = latch();
  const chat = await openChat(t, async (_, step) => {
    await attached;
    return steps[step] ?? "Done.";
  });
  await chat.attach("sent.txt", NOTES);
  await chat.ask("Look around.");
  await chat.attach("unsent.txt", Buffer.from("The code is 4711."));
  await chat.tile("unsent.txt").getByText("Ready").waitFor();
  attached.open();
  await chat.log.getByText("Done.").waitFor();
  const [listed, read] = chat.requests
    .slice(1)
    .map(({ messages }) => JSON.stringify(messages.at(-1)));
  assert.match(listed, /\bsent\.txt/);
  assert.doesNotMatch(listed, /unsent/);
  assert.match(read, /There is no upload/);
});

test("removing is confirmed, and double clicks remove one file", async (t) => {
  const { page, attach, button, box, uploads } = await openChat(t);
  await attach("a.txt", NOTES);
  await attach("b.txt", NOTES);
  await button("Remove a.txt").dblclick();
  await button("Cancel").click();
  assert.deepEqual(await uploads(), ["a.txt", "b.txt"]);
  await button("Remove a.txt").dblclick();
  await button("Remove").dblclick();
  await until(async () => (await uploads()).length < 2);
  await page.reload();
  await box.waitFor();
  await button("Remove b.txt").waitFor();
  assert.deepEqual(await uploads(), ["b.txt"]);
});

test("a file that is removed offline is gone before the agent looks, even after a reload", async (t) => {
  const steps = [{ tool: "list_uploads", input: {} }];
  const chat = await openChat(t, (_, step) => steps[step] ?? "Done.");
  const { page, line, log, attach, remove, ask, tiles, uploads, requests } = chat;
  await attach("secret.txt", NOTES);
  line.cut();
  await remove("secret.txt");
  await ask("What do you have?");
  await page.goto("about:blank");
  line.mend();
  await page.goto(line.url);
  await log.getByText("Done.").waitFor();
  assert.doesNotMatch(JSON.stringify(requests), /secret/);
  assert.deepEqual(await uploads(), []);
  assert.equal(await tiles.count(), 0);
});

for (const [when, size, path] of [
  ["whole", 100, "upload-async"],
  ["in parts", 9 << 20, "complete"],
]) {
  test(`a file sent ${when} and removed before the server has answered is removed there`, async (t) => {
    // Only the answer is held back, so that the page sees the bytes go.
    const { page, attach, remove, tiles, uploads } = await openChat(t);
    const answered = latch();
    const browser = await page.context().newCDPSession(page);
    await browser.send("Fetch.enable", {
      patterns: [{ urlPattern: `*/${path}`, requestStage: "Response" }],
    });
    browser.on("Fetch.requestPaused", answered.open);
    await attach("secret.bin", noise(size), "Uploading…");
    const { requestId } = await answered;
    assert.deepEqual(await uploads(), ["secret.bin"]);
    await remove("secret.bin");
    await browser.send("Fetch.continueRequest", { requestId });
    await until(() => isEmpty(uploads()));
    assert.equal(await tiles.count(), 0);
  });
}

test("a scan can be removed while it is being read", async (t) => {
  const { attach, remove, uploads, requests } = await openChat(t, never);
  await attach("scan.pdf", pdf({ picture: true }), "Reading…");
  await until(() => requests.length === 1);
  await remove("scan.pdf");
  await until(() => isEmpty(uploads()));
});

test("a long outage while a file is sent or read is waited out", async (t) => {
  const pageText = latch();
  const prepare = (page) => page.clock.install();
  const chat = await openChat(t, () => pageText, { prepare });
  const { page, line, attach, remove, tile, tiles, uploads, requests } = chat;
  const WAITING = "Waiting for the connection…";
  let failures = 0;
  page.on("requestfailed", (request) => {
    if (/upload-async|uploads\//.test(request.url())) failures++;
  });
  async function outlastRetries() {
    failures = 0;
    await until(() => page.clock.fastForward(30_000).then(() => failures > 8));
    await tile("scan.pdf").getByText(WAITING).waitFor();
    assert.equal(await page.getByRole("alert").count(), 0);
    line.mend();
    await until(async () => {
      await page.evaluate(() => dispatchEvent(new Event("online")));
      return (await page.getByText(WAITING).count()) === 0;
    });
  }
  line.cut();
  await attach("dropped.txt", NOTES, WAITING);
  await remove("dropped.txt");
  await attach("scan.pdf", pdf({ picture: true }), WAITING);
  await outlastRetries();
  await until(() => requests.length === 1);
  line.cut();
  await outlastRetries();
  pageText.open("Words.");
  await tile("scan.pdf").getByText("Ready").waitFor();
  assert.deepEqual(await uploads(), ["scan.pdf"]);
  assert.equal(await tiles.count(), 1);
});

test("a locked file asks for its password until it is right", async (t) => {
  const { page, log, attach, ask, alert, tile, requests } = await openChat(t);
  const password = page.getByLabel("Password for pay.pdf");
  await attach("pay.pdf", lockedPdf("sesame", "The pay is fair."), "Locked");
  await ask("What does it say?");
  await alert("Unlock or remove pay.pdf before you send.").waitFor();
  await page.reload();
  await password.fill("barley");
  await password.press("Enter");
  await alert("That password is wrong.").waitFor();
  await page.keyboard.type("sesame\n");
  await tile("pay.pdf").getByText("Ready").waitFor();
  await page.keyboard.press("Enter");
  await log.getByText("Done.").waitFor();
  const { markdown } = await convert(filesIn(requests[0])[0].bytes);
  assert.match(markdown, /The pay is fair/);
  assert.doesNotMatch(JSON.stringify(requests), /sesame/);
});

test("a scan that the model refuses or cuts off is not passed off as read", async (t) => {
  const answers = [
    { text: "Half a pa", stop: "max_tokens" },
    { status: 401, message: "Incorrect API key provided: sk-secret" },
  ];
  const { log, attach, ask, tile, requests } = await openChat(
    t,
    (_, step) => answers[step] ?? "Done.",
  );
  await attach("cut.pdf", pdf({ picture: true }));
  assert.match(await tile("cut.pdf").getByRole("alert").innerText(), /did not read it to the end/);
  await attach("refused.pdf", pdf({ picture: true }));
  assert.match(await tile("refused.pdf").getByRole("alert").innerText(), /refused this chat's key/);
  await ask("Read them.");
  await log.getByText("Done.").waitFor();
  assert.doesNotMatch(JSON.stringify(requests), /Half a pa|sk-secret/);
});
