// Answers that do not end well.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../../js/support/helpers.js";
import { dictation, never, openChat, startExample } from "../support/example.js";

test("a model that hangs can be stopped, also after a reload, and asked again", async (t) => {
  const half = dictation();
  const answers = [never(), half, "The whole answer.", "You are welcome."];
  const { page, log, ask, button, alert, requests, history } = await openChat(
    t,
    (_, step) => answers[step],
  );
  await ask("Hello?");
  await until(() => requests.length === 1);
  await page.reload();
  await button("Stop").click();
  await alert("You stopped this answer.").waitFor();

  await button("Try again").click();
  half.write("Half of");
  await log.getByText("Half of").waitFor();
  await button("Stop").click();
  await alert("You stopped this answer.").waitFor();
  await page.reload();
  await log.getByText("Half of").waitFor();

  await button("Try again").click();
  await log.getByText("The whole answer.").waitFor();
  await ask("Thanks.");
  await log.getByText("You are welcome.").waitFor();
  assert.doesNotMatch(await log.innerText(), /Half of|stopped/);
  assert.deepEqual(requests[2].messages, requests[0].messages);
  assert.equal((await history()).length, 4);
});

test("the server gives up on a model that hangs, before its first word or after", async (t) => {
  const server = await startExample(t, { settings: { MODEL_TIMEOUT_SECONDS: 1 } });
  const half = dictation();
  half.write("Half of");
  const { page, ask, button, alert, history } = await openChat(
    t,
    ({ messages }) => (JSON.stringify(messages).includes("Anyone?") ? half : never()),
    { server },
  );
  await ask("Hello?");
  await alert("The model took too long to answer.").waitFor();
  await ask("Anyone?");
  await page.getByText("The model took too long to answer.").nth(1).waitFor();
  await button("Try again").waitFor();
  assert.equal(await button("Stop").count(), 0);
  assert.equal((await history()).filter(({ role }) => role === "user").length, 2);
});

test("each refusal of the provider is explained without its words, and can be tried again", async (t) => {
  const message = "Incorrect API key provided: sk-secret";
  let answer;
  const frames = [];
  const prepare = (page) =>
    page.on("websocket", (socket) =>
      socket.on("framereceived", ({ payload }) => frames.push(payload)),
    );
  const { page, log, ask, button, alert } = await openChat(t, () => answer, { prepare });
  const cases = [
    [{ status: 401, message }, "refused this chat's key"],
    [{ status: 429, message }, "too many requests"],
    [{ status: 403, message }, "refused this chat's key"],
    [{ status: 529, message }, "has a fault at the moment"],
    [{ status: 404, message }, "check MODEL_ID"],
    [{ status: 400, message }, "refused the request"],
    ["", "gave an empty answer"],
    [{ text: "", stop: "refusal" }, "declined to answer"],
  ];
  for (const [index, [refusal, sentence]] of cases.entries()) {
    answer = refusal;
    await (index === 0 ? ask("Hello?") : button("Try again").click());
    await log.locator(".error").getByRole("alert").getByText(sentence).waitFor();
  }
  await page.reload();
  await alert("declined to answer").waitFor();
  answer = "Hello.";
  await button("Try again").click();
  await log.getByText("Hello.").waitFor();
  await page.getByText("The assistant has answered.").waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.doesNotMatch(frames.join(), /sk-secret/);
});

test("a missing key is explained", async (t) => {
  const settings = { MODEL_API_KEY: "" };
  const { ask, alert, requests } = await openChat(t, undefined, {
    server: await startExample(t, { settings }),
  });
  await ask("Hello?");
  await alert("This chat has no key for its model.").waitFor();
  assert.equal(requests.length, 0);
});

test("the limits on steps and on length are explained, and the assistant can go on", async (t) => {
  const answers = [
    ...Array(10).fill({ tool: "list_uploads", input: {} }),
    { text: "It begins", stop: "max_tokens" },
    "and ends.",
  ];
  const { log, ask, button, alert, requests } = await openChat(t, (_, step) => answers[step]);
  await ask("Look around.");
  await alert("as many steps as one answer may").waitFor();
  assert.equal(requests.length, 10);
  await button("Go on").click();
  await alert("the most that the model writes at once").waitFor();
  await button("Go on").click();
  await log.getByText("and ends.").waitFor();
  assert.equal(await log.getByText("Listed your files").count(), 10);
});

test("an answer without a word leaves nothing that a provider would refuse later", async (t) => {
  const answers = ["", { status: 401, message: "No." }, "Hello."];
  const { log, ask, requests } = await openChat(t, (_, step) => answers[step]);
  for (const text of ["One", "Two", "Three"]) await ask(text);
  await log.getByText("Hello.").waitFor();
  const texts = requests[2].messages.flatMap(({ content }) => content.map(({ text }) => text));
  assert.deepEqual(texts, ["One", "Two", "Three"]);
  assert.ok(requests[2].messages.every(({ role }) => role === "user"));
});
