// Connections that drop.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../../js/support/helpers.js";
import { dictation, openChat, sharedServer, startExample } from "../support/example.js";

const OFFLINE = "You are offline.";

test("an answer that goes on, or ends, while the page is offline appears whole", async (t) => {
  const answer = dictation();
  const { page, line, log, ask, button, history } = await openChat(t, () => answer);
  await ask("Count.");
  answer.write("One,");
  await log.getByText("One,").waitFor();

  line.cut();
  await page.getByText(OFFLINE).waitFor();
  answer.write(" two,");
  line.mend();
  await log.getByText("One, two,", { exact: true }).waitFor();
  answer.write(" three,");
  await log.getByText("One, two, three,", { exact: true }).waitFor();

  line.cut();
  await page.getByText(OFFLINE).waitFor();
  answer.write(" four.");
  answer.end();
  await until(async () => (await history()).length === 2);
  line.mend();
  await log.getByText("One, two, three, four.", { exact: true }).waitFor();
  await button("Stop").waitFor({ state: "detached" });
  assert.equal(await log.getByRole("article").count(), 2);
  assert.equal(await page.getByText(OFFLINE).or(page.getByRole("alert")).count(), 0);
});

test("a connection that dies without a sign is replaced", async (t) => {
  const prepare = (page) => page.clock.install();
  const { page, line, log, ask, history } = await openChat(t, () => "Still here.", { prepare });
  line.silence();
  await ask("Hello?");
  await until(async () => (await history()).length === 2);
  await page.clock.runFor(30_000);
  await log.getByText("Still here.").waitFor();
  assert.equal(await log.getByRole("article").count(), 2);
});

test("messages sent offline outlast a reload, and go once each, in order", async (t) => {
  const { page, line, log, ask, box, button, history } = await openChat(
    t,
    (_, step) => `Answer ${step}`,
  );
  line.cut();
  await page.getByText(OFFLINE).waitFor();
  await ask("First");
  await ask("Second");
  await ask("A draft");
  await button("Take back").last().click();
  assert.equal(await log.getByText("Waiting to be sent").count(), 2);
  await page.goto("about:blank");

  // The server gets each request twice, and the page hears of neither.
  await page.route("**/ask", async (route) => {
    await route.fetch();
    await route.fetch();
    await route.abort();
  });
  line.mend();
  await page.goto(line.url);
  await log.getByText("Answer 1").waitFor();
  await page.unrouteAll({ behavior: "wait" });
  const texts = (await history()).map(({ parts }) => parts.at(-1).text);
  assert.deepEqual(texts, ["First", "Answer 0", "Second", "Answer 1"]);
  assert.equal(await box.inputValue(), "A draft");
});

test("a message that the server refuses returns to the composer with its file", async (t) => {
  const { page, ask, box, alert, attach, tile } = await openChat(t);
  await page.route("**/ask", (route) => route.fulfill({ status: 403 }));
  await attach("notes.txt", Buffer.from("Notes"));
  await ask("Keep this.");
  await alert("did not take your message").waitFor();
  await tile("notes.txt").waitFor();
  assert.equal(await box.inputValue(), "Keep this.");
});

test("a waiting message whose file has gone meanwhile still goes", async (t) => {
  const { page, line, log, name, attach, ask, requests } = await openChat(t);
  await attach("notes.txt", Buffer.from("Notes"));
  line.cut();
  await ask("Read it.");
  const init = { method: "DELETE", headers: { cookie: `chat=${name}` } };
  await fetch(`${sharedServer.url}/agents/chat/${name}/sessions/this`, init);
  line.mend();
  await log.getByText("Done.").waitFor();
  assert.match(JSON.stringify(requests[0].messages), /Read it/);
  assert.equal(await page.getByText("Waiting to be sent").count(), 0);
});

test("the page says when it cannot start, and keeps trying", async (t) => {
  const { page, alert, box } = await openChat(t);
  await page.route("**/whoami", (route) => route.abort());
  await page.reload();
  await alert("The server cannot be reached.").waitFor();
  await page.unrouteAll();
  await box.waitFor();
});

test("a server that restarts during an answer leaves the chat usable", async (t) => {
  const first = await startExample(t);
  const half = dictation();
  const { log, ask, button } = await openChat(
    t,
    ({ messages }, step) => {
      if (step === 0) return half;
      return JSON.stringify(messages).includes("Again") ? "Back." : "the rest.";
    },
    { server: first },
  );
  await ask("Hello?");
  half.write("Half, and ");
  await log.getByText("Half, and").waitFor();
  await first.close();
  await startExample(t, { state: first.state, port: Number(new URL(first.url).port) });
  await ask("Again");
  await log.getByText("Back.").waitFor();
  await button("Stop").waitFor({ state: "detached" });
  assert.match(await log.innerText(), /the rest\.|The answer was interrupted\./);
});
