// The browser example, built by Vite from the packed tarball, and a person's ways with it.
import assert from "node:assert/strict";
import { after, before } from "node:test";
import { build, preview } from "vite";
import { DESKTOP, launchBrowser, TIMEOUT_MS } from "../../js/support/browser.js";
import { copyExample, installPackage } from "../../js/support/installed.js";

/** Builds and serves it for a file's tests. Returns what opens it in a new tab until a test ends. */
export function serveShowcase() {
  let browser;
  let server;
  before(async () => {
    const config = { root: copyExample(await installPackage(), "browser"), logLevel: "error" };
    await build(config);
    server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
    browser = await launchBrowser();
  });
  after(() => Promise.all([browser?.close(), server?.close()]));

  return async (t, { prepare, ...options } = {}) => {
    const context = await browser.newContext({ viewport: DESKTOP, ...options });
    context.setDefaultTimeout(TIMEOUT_MS);
    const page = await context.newPage();
    const uncaught = [];
    page.on("pageerror", (error) => uncaught.push(error.message));
    t.after(async () => {
      await context.close();
      assert.deepEqual(uncaught, []);
    });
    await prepare?.(context);
    await page.goto(server.resolvedUrls.local[0]);
    return page;
  };
}

export const choose = (page, name, bytes) =>
  page.setInputFiles("#file", { name, mimeType: "", buffer: Buffer.from(bytes) });

export const opened = (page, name) =>
  page.locator(".about h2", { hasText: name }).waitFor({ state: "visible" });

export async function open(page, name, bytes) {
  await choose(page, name, bytes);
  await opened(page, name);
}

/** `type` is `drop` or `paste`. `files` has the text of each by its name. */
export function hand(page, type, files) {
  return page.evaluate(
    ([type, files]) => {
      const data = new DataTransfer();
      for (const [name, text] of Object.entries(files)) data.items.add(new File([text], name));
      const event =
        type === "drop"
          ? new DragEvent(type, { dataTransfer: data, bubbles: true })
          : new ClipboardEvent(type, { clipboardData: data, bubbles: true });
      document.body.dispatchEvent(event);
    },
    [type, files],
  );
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const showTab = (page, name) => page.getByRole("tab", { name }).click();
export const content = (page) => page.getByRole("region", { name: "Content" });
export const focused = (page) => page.locator(":focus");

/** Waits until the element can be seen without scrolling. */
export async function inView(locator) {
  const isInView = (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    const view = element.closest(".pages, .text").getBoundingClientRect();
    return bottom > view.top && top < view.bottom;
  };
  await locator.page().waitForFunction(isInView, await locator.elementHandle());
}

/** Scrolls a pane down until it holds `text`. It grows as its parts are filled. */
export async function scrollToEnd(pane, text) {
  const scroll = ([element, text]) => {
    element.scrollTop = element.scrollHeight;
    return element.textContent.includes(text);
  };
  await pane.page().waitForFunction(scroll, [await pane.elementHandle(), text]);
}

/** How many dark pixels of a page's picture lie inside its first box, and how many outside. */
export function inkOf(figure) {
  return figure
    .locator(".box")
    .first()
    .evaluate((box) => {
      const image = box.parentElement.querySelector("img");
      const [frame, marked] = [image, box].map((element) => element.getBoundingClientRect());
      const [width, height] = [Math.round(frame.width), Math.round(frame.height)];
      const canvas = new OffscreenCanvas(width, height).getContext("2d");
      canvas.drawImage(image, 0, 0, width, height);
      const count = (...area) =>
        canvas.getImageData(...area).data.filter((value, at) => at % 4 === 0 && value < 160).length;
      const [left, top] = [marked.left - frame.left, marked.top - frame.top];
      const inside = count(left - 2, top - 2, marked.width + 4, marked.height + 4);
      return { inside, outside: count(0, 0, width, height) - inside };
    });
}
