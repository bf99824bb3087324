// The Worker example as a user deploys it, and a visitor of its page.
import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { DESKTOP, newPage } from "../../js/support/browser.js";
import { ROOT } from "../../js/support/helpers.js";
import { copyExample, installPackage } from "../../js/support/installed.js";
import { bundle, startWorkerd } from "../../js/support/workerd.js";

export async function startExample() {
  const example = copyExample(await installPackage(), "worker");
  const PATH = [join(ROOT, "node_modules/.bin"), process.env.PATH].join(delimiter);
  const assets = { directory: join(example, "public"), routerConfig: { has_user_worker: true } };
  return startWorkerd(await bundle(example, { PATH }), { objects: { SESSIONS: "Files" }, assets });
}

/** A new visitor, with a session of their own, until the test `t` ends. The page is not yet open. */
export async function newVisitor(t, browser, url) {
  const page = await newPage(browser);
  await page.setViewportSize(DESKTOP);
  const [requests, errors] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error.message));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  const { sessionId } = await (await page.request.get(`${url}/session`)).json();
  const routes = `${url}/sessions/${sessionId}`;
  const card = (name) => page.getByRole("article", { name, exact: true });
  return {
    page,
    requests,
    routes,
    card,
    open: () => page.goto(url),
    /** Waits until a file's card has this status, and returns the card. */
    async cardWith(name, status) {
      await card(name).locator(".status", { hasText: status }).waitFor();
      return card(name);
    },
    /** Adds `{ name: content }` through the file chooser. */
    choose: (files) =>
      page.setInputFiles(
        "input[type=file]",
        Object.entries(files).map(([name, content]) => asFile(name, content)),
      ),
    /** Uploads `{ name: content }` in order, as on an earlier visit. */
    async store(files) {
      for (const [name, content] of Object.entries(files))
        await page.request.post(`${routes}/upload`, { multipart: { file: asFile(name, content) } });
    },
    async stored() {
      const { uploads } = await (await page.request.get(`${routes}/uploads`)).json();
      return uploads.map(({ filename }) => filename);
    },
  };
}

const asFile = (name, content) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.from(content),
});
