// What a user gets: the packed tarball, installed in a folder outside the checkout.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { build, preview } from "vite";
import { pdf } from "./support/fixtures.js";
import { findProgram, ROOT, run, scratchFolder } from "./support/helpers.js";
import { bundle, startWorkerd } from "./support/workerd.js";

const REPORT = pdf({
  title: "Quarterly report",
  lines: [
    "Revenue rose by 12% in the north, and costs fell in the south.",
    "The chart shows both by month.",
  ],
  picture: true,
});

const project = scratchFolder();
let browser;

before(async () => {
  await run("npm", ["pack", "--workspace", "satchel-wasm", "--pack-destination", project], {
    cwd: ROOT,
  });
  const { version } = JSON.parse(readFileSync(join(ROOT, "host/js/package.json")));
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  await run("npm", ["install", "--offline", "--no-audit", `./satchel-wasm-${version}.tgz`], {
    cwd: project,
  });
  writeFileSync(join(project, "report.pdf"), REPORT);
  browser = await chromium.launch({
    executablePath: findProgram("chromium", "chromium-browser", "google-chrome"),
  });
});
after(() => browser?.close());

function copyExample(name) {
  const filter = (path) => !/(node_modules|\.wrangler|dist)$/.test(path);
  cpSync(join(ROOT, "examples", name), join(project, name), { recursive: true, filter });
  return join(project, name);
}

/** The `js` samples of a page, which each stand alone or go on from the one before. */
function samplesOf(page) {
  const blocks = readFileSync(join(ROOT, page), "utf8").matchAll(/^```js\n(.*?)^```/gms);
  return [...blocks].map(([, code]) => code).join("\n");
}

for (const page of ["host/js/README.md", "docs/javascript.md"]) {
  test(`the samples of ${page} run on Node, and check against the types`, async () => {
    writeFileSync(join(project, "samples.js"), samplesOf(page));
    assert.match(
      await run(process.execPath, ["samples.js"], { cwd: project }),
      /# Quarterly report/,
    );
    const types = ["--typeRoots", join(ROOT, "node_modules/@types"), "--types", "node"];
    const strictly = ["--allowJs", "--checkJs", "--strict", "--noEmit", "--module", "nodenext"];
    await run(join(ROOT, "node_modules/.bin/tsc"), [...strictly, ...types, "samples.js"], {
      cwd: project,
    });
  });
}

test("the samples of docs/cloudflare.md check against the types", async () => {
  const blocks = readFileSync(join(ROOT, "docs/cloudflare.md"), "utf8").matchAll(
    /^```ts\n(.*?)^```/gms,
  );
  const types = join(ROOT, "node_modules/@cloudflare/workers-types/index.d.ts");
  const names = [...blocks].map(([, code], index) => {
    writeFileSync(join(project, `sample${index}.ts`), code);
    return `sample${index}.ts`;
  });
  assert.ok(names.length > 0);
  const strictly = ["--strict", "--noEmit", "--module", "preserve", "--lib", "es2023"];
  await run(join(ROOT, "node_modules/.bin/tsc"), [...strictly, types, ...names], { cwd: project });
});

test("wrangler bundles the Worker example, and a file dropped on its page is shown", async (t) => {
  const example = copyExample("worker");
  const assets = { directory: join(example, "public"), routerConfig: { has_user_worker: true } };
  const worker = await startWorkerd(await bundle(example), {
    objects: { SESSIONS: "Files" },
    assets,
  });
  t.after(worker.close);
  const page = await browser.newPage({ viewport: { width: 760, height: 600 } });
  page.setDefaultTimeout(120_000);
  await page.goto(worker.url, { waitUntil: "networkidle" });
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(["%PDF-1.7 cut off"], "broken.pdf"));
      transfer.items.add(new File([new Uint8Array(bytes)], "report.pdf"));
      return transfer;
    },
    [...REPORT],
  );
  await page.dispatchEvent("#drop", "drop", { dataTransfer });

  const card = page.locator("article.ready");
  assert.match(await card.locator(".markdown pre").textContent(), /# Quarterly report.*The chart/s);
  assert.match(await card.locator(".block pre").textContent(), /^<attachment /);
  assert.deepEqual(await card.locator(".flags li").allTextContents(), [
    "application/pdf",
    "text",
    "embeddedImages",
  ]);
  assert.equal(
    await card.locator("img").evaluate((image) => image.decode().then(() => image.naturalWidth)),
    320,
  );
  assert.match(await page.locator("article.failed .warnings").textContent(), /PDF/);
  if (process.env.SATCHEL_SCREENSHOT)
    await page.screenshot({ path: process.env.SATCHEL_SCREENSHOT, fullPage: true });

  await page.reload();
  assert.equal(await card.locator("h2").textContent(), "report.pdf");
  const markup = { name: "<b>name.txt", mimeType: "text/plain", buffer: Buffer.from("<b>text") };
  await page.setInputFiles("input", markup);
  await card.filter({ hasText: "name.txt" }).waitFor();
  assert.equal(await page.locator("b").count(), 0);
  const { sessionId } = await page.evaluate(() =>
    fetch("/session").then((response) => response.json()),
  );
  assert.equal((await fetch(`${worker.url}/sessions/${sessionId}/uploads`)).status, 403);
});

test("Vite builds the browser example unconfigured, and it converts in a Web Worker", async (t) => {
  const config = { root: copyExample("browser"), logLevel: "error" };
  await build(config);
  const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(server.resolvedUrls.local[0]);
  await page.setInputFiles("input", join(project, "report.pdf"));
  assert.match(
    await page.locator("output", { hasText: /^Read|:/ }).textContent(),
    /^Read application\/pdf/,
  );
  assert.match(await page.textContent("pre"), /# Quarterly report/);
});
