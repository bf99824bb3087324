// How an answer is shown.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listen } from "../../js/support/helpers.js";
import { dictation, openChat } from "../support/example.js";

const paragraphs = (word) => `${`${word} and so on.\n\n`.repeat(40)}End of ${word}.\n\n`;

test("the page follows an answer, unless the person has scrolled up", async (t) => {
  const answer = dictation();
  const { page, log, ask, button } = await openChat(
    t,
    (_, step) => [answer][step] ?? paragraphs("four"),
  );
  const reachesEnd = () =>
    page.waitForFunction(() => {
      const { scrollTop, scrollHeight, clientHeight } = document.querySelector("[role=log]");
      return scrollTop > 0 && scrollHeight - scrollTop - clientHeight < 2;
    });
  const stream = async (word) => {
    answer.write(paragraphs(word));
    await log.getByText(`End of ${word}.`).waitFor();
  };
  const scrollToTop = async () => {
    await log.evaluate((element) => element.scrollTo({ top: 0 }));
    await button("Latest").waitFor();
  };
  await ask("Go ahead.");
  await stream("one");
  await reachesEnd();

  await scrollToTop();
  await stream("two");
  await page.evaluate(
    () => new Promise((end) => requestAnimationFrame(() => requestAnimationFrame(end))),
  );
  assert.equal(await log.evaluate(({ scrollTop }) => scrollTop), 0);
  await button("Latest").click();
  await stream("three");
  await reachesEnd();
  answer.end();

  await scrollToTop();
  await ask("More.");
  await log.getByText("End of four.").waitFor();
  await reachesEnd();
  await page.reload();
  await log.getByText("End of four.").waitFor();
  await reachesEnd();
});

test("Markdown is rendered, and nothing in it runs or loads", async (t) => {
  const fetched = [];
  const stranger = await listen((request, response) =>
    response.end(String(fetched.push(request.url))),
  );
  t.after(stranger.close);
  const markdown = [
    "| City | Sum |\n|---|--:|\n| Oslo | 15 |",
    "1. first\n2. second",
    "```js\nlet a = 1 < 2;\n```",
    `![chart](${stranger.url}/secret.png) ![own](/whoami)`,
    `<img src="${stranger.url}/raw.png" onerror="window.ran = true"><script>window.ran = true</script>`,
    `[script](javascript:window.ran=true) [data](data:text/html,x) [site](${stranger.url}/page)`,
  ].join("\n\n");
  const { page, log, ask } = await openChat(t, () => markdown);
  await ask("**Mine** stays <b>text</b>.");
  await log.getByRole("link", { name: "site" }).waitFor();

  assert.deepEqual(await log.getByRole("cell").allTextContents(), ["Oslo", "15"]);
  assert.deepEqual(await log.locator("ol > li").allTextContents(), ["first", "second"]);
  assert.equal(await log.locator("pre code").textContent(), "let a = 1 < 2;\n");
  assert.equal(await log.locator(".user > p").textContent(), "**Mine** stays <b>text</b>.");
  assert.equal(await log.getByText("[Picture not loaded: chart]").count(), 1);
  assert.equal(await log.locator("img, script, b").count(), 0);
  assert.deepEqual(await log.locator("a").allTextContents(), ["site"]);
  assert.equal(await page.evaluate(() => globalThis.ran), undefined);
  assert.deepEqual(fetched, []);
});

test("a tool that fails says so in plain words, and why", async (t) => {
  const steps = [
    { tool: "search_upload", input: { query: "rent" } },
    { tool: "read_upload", input: { upload: "lease.pdf" } },
    { tool: "constructor", input: {} },
  ];
  const { log, ask } = await openChat(t, (_, step) => steps[step] ?? "I found no lease.");
  await ask("What is the rent?");
  await log.getByText("I found no lease.").waitFor();
  const [search, read, unknown] = await log.locator(".step").allInnerTexts();
  assert.match(search, /your files for “rent”/);
  assert.match(read, /^Could not read lease\.pdf\. If the answer lacks something, ask again\.\s*$/);
  assert.match(unknown, /^Could not use a tool\./);
  await log.getByText("Could not read lease.pdf").click();
  assert.match(await log.locator("details[open] p").innerText(), /lease\.pdf/);
});
