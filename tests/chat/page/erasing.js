import assert from "node:assert/strict";
import { test } from "node:test";
import { noise } from "../../js/support/fixtures.js";
import { dictation, openChat } from "../support/example.js";

const ERASED = "The chat and its files are erased.";

test("erasing is confirmed, says so when it cannot be done, and leaves nothing", async (t) => {
  const half = dictation();
  const chat = await openChat(t, (_, step) => [half][step] ?? "A new start.");
  const { page, line, log, attach, ask, box, button, alert, history, uploads, requests } = chat;
  await attach("sent.bin", noise(9 << 20));
  await ask("My secret");
  half.write("Half of");
  await log.getByText("Half of").waitFor();
  await attach("unsent.txt", Buffer.from("Notes"));
  await box.fill("A secret draft");

  await button("Erase chat").click();
  await button("Cancel").click();
  line.cut();
  await button("Erase chat").click();
  await button("Erase").click();
  await alert("The chat is not erased yet").waitFor();
  assert.equal(await page.getByText("My secret").count(), 1);
  assert.deepEqual(await uploads(), ["sent.bin", "unsent.txt"]);

  line.mend();
  await button("Erase").click();
  await page.getByText(ERASED).waitFor();
  assert.deepEqual([await history(), await uploads()], [[], []]);
  assert.equal(await page.evaluate(() => localStorage.length), 0);
  assert.doesNotMatch(await page.content(), /secret|Half of|sent\./);

  await ask("Hello");
  await log.getByText("A new start.").waitFor();
  assert.equal(requests[1].messages.length, 1);
});

test("a page that is open elsewhere learns of the erasing, and brings nothing back", async (t) => {
  const { page, line, log, name, attach, ask, tile, history } = await openChat(t);
  await ask("My secret");
  await log.getByText("Done.").waitFor();
  await attach("unsent.txt", Buffer.from("Notes"));
  assert.equal((await page.request.post(`${line.url}/chats/${name}/erase`)).status(), 204);
  await page.getByText("Attach a file and ask about it").waitFor();
  await tile("unsent.txt").waitFor({ state: "detached" });
  await ask("Hello");
  await log.getByText("Done.").waitFor();
  assert.doesNotMatch(JSON.stringify(await history()), /secret/);
});
