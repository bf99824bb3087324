// The chat example in workerd and Chromium. Each page is a new visitor, with a chat of its own.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after } from "node:test";
import { launchBrowser, newPage } from "../../js/support/browser.js";
import { ROOT } from "../../js/support/helpers.js";
import { bundle } from "../../js/support/workerd.js";
import { startAgents } from "./agents.js";
import { startLine } from "./line.js";
import { startProvider } from "./provider.js";

const EXAMPLE = join(ROOT, "examples/chat");
const [bundled, browser] = await Promise.all([bundle(EXAMPLE), launchBrowser()]);
after(() => browser.close());

let answerOfTest;
const provider = await startProvider({ after }, (request) => answerOfTest(request));

/** A server of the test's own, for other `settings` or a restart. */
export function startExample(t, options) {
  const assets = { directory: join(EXAMPLE, "public"), routerConfig: { has_user_worker: true } };
  return startAgents(t, bundled, { provider, classes: ["Chat"], assets, ...options });
}

export const sharedServer = await startExample({ after });

/** A model's answer that never comes. */
export const never = () => new Promise(() => {});

/** Opens the page, whose model gives `answer(request, index)`. `prepare(page)` runs first. */
export async function openChat(t, answer = () => "Done.", { server = sharedServer, prepare } = {}) {
  const requests = [];
  answerOfTest = (request) => answer(request, requests.push(request) - 1);
  const page = await newPage(browser);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  const line = await startLine(t, server.url);
  await prepare?.(page);
  await page.goto(line.url);
  await page.getByText("Attach a file and ask about it").waitFor();

  const [{ value: name }] = await page.context().cookies();
  const agent = `${server.url}/agents/chat/${name}`;
  const headers = { cookie: `chat=${name}` };
  const stored = async (path) => (await fetch(`${agent}/${path}`, { headers })).json();
  const button = (name) => page.getByRole("button", { name, exact: true });
  const box = page.getByRole("textbox", { name: "Message" });
  const tiles = page.locator(".attachments > li");
  const tile = (name) => tiles.filter({ hasText: name });
  return {
    ...{ page, line, requests, name, button, box, tiles, tile },
    log: page.getByRole("log"),
    alert: (text) => page.getByRole("alert").filter({ hasText: text }),
    /** What the server has, asked past the line. */
    history: () => stored("get-messages"),
    uploads: async () => (await stored("sessions/this/uploads")).uploads.map((it) => it.filename),
    async ask(text) {
      await box.fill(text);
      await box.press("Enter");
    },
    /** Waits for the file's tile to say `status`. */
    async attach(name, buffer, status = "Ready") {
      const file = { name, mimeType: "application/octet-stream", buffer };
      await page.locator("input[type=file]").setInputFiles(file);
      await tile(name).getByText(status, { exact: true }).waitFor();
    },
    async remove(name) {
      await button(`Remove ${name}`).click();
      await button("Remove").click();
    },
  };
}

/** An answer that streams in as the test writes it. */
export function dictation() {
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  return {
    pieces: readable,
    write: (text) => void writer.write(text).catch(() => {}),
    end: () => void writer.close().catch(() => {}),
  };
}
