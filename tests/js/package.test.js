// What a user gets: the packed tarball, installed in a folder outside the checkout.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { build, preview } from "vite";
import { launchBrowser, newPage } from "./support/browser.js";
import { pdf } from "./support/fixtures.js";
import { form, ROOT, run, scratchFolder } from "./support/helpers.js";
import { samplesOf } from "./support/samples.js";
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
  browser = await launchBrowser();
});
after(() => browser?.close());

function copyExample(name) {
  const filter = (path) => !/(node_modules|\.wrangler|dist)$/.test(path);
  cpSync(join(ROOT, "examples", name), join(project, name), { recursive: true, filter });
  return join(project, name);
}

for (const page of ["host/js/README.md", "docs/javascript.md"]) {
  test(`the samples of ${page} run on Node, and check against the types`, async () => {
    writeFileSync(join(project, "samples.js"), samplesOf(page, "js").join("\n"));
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
  const types = join(ROOT, "node_modules/@cloudflare/workers-types/index.d.ts");
  const names = samplesOf("docs/cloudflare.md", "ts").map((code, index) => {
    writeFileSync(join(project, `sample${index}.ts`), code);
    return `sample${index}.ts`;
  });
  const strictly = ["--strict", "--noEmit", "--module", "preserve", "--lib", "es2023"];
  await run(join(ROOT, "node_modules/.bin/tsc"), [...strictly, types, ...names], { cwd: project });
});

/** Runs `code` as a Worker of its own with the settings `config`, until the test `t` ends. */
async function startSample(t, name, code, config = {}) {
  const folder = join(project, name);
  const settings = { name, main: "index.ts", compatibility_date: "2026-04-01", ...config };
  mkdirSync(folder);
  writeFileSync(join(folder, "index.ts"), code);
  writeFileSync(join(folder, "wrangler.json"), JSON.stringify(settings));
  const bindings = config.durable_objects?.bindings ?? [];
  const objects = Object.fromEntries(bindings.map((it) => [it.name, it.class_name]));
  const worker = await startWorkerd(await bundle(folder), { objects });
  t.after(worker.close);
  return worker.url;
}

test("the README's Worker converts a form's file, with no setting at all", async (t) => {
  const url = await startSample(t, "readme", samplesOf("README.md", "js")[0]);
  const { markdown, capabilities } = await (await fetch(url, form(REPORT, "report.pdf"))).json();
  assert.match(markdown, /# Quarterly report/);
  assert.deepEqual(capabilities, { embeddedImages: true });
});

test("the sessions of docs/cloudflare.md take uploads under that page's settings", async (t) => {
  const [, sessions] = samplesOf("docs/cloudflare.md", "ts");
  const config = JSON.parse(samplesOf("docs/cloudflare.md", "jsonc")[0]);
  const code = `${sessions}\nglobalThis.mayUse = async (_, id) => id === "own";`;
  const url = await startSample(t, "sessions", code, config);
  const upload = (id) => fetch(`${url}/sessions/${id}/upload`, form(REPORT, "report.pdf"));
  assert.match((await (await upload("own")).json()).extractedContent, /# Quarterly report/);
  assert.equal((await upload("other")).status, 403);
});

test("wrangler bundles the Worker example, and a file dropped on its page is shown", async (t) => {
  const example = copyExample("worker");
  const assets = { directory: join(example, "public"), routerConfig: { has_user_worker: true } };
  const worker = await startWorkerd(await bundle(example), {
    objects: { SESSIONS: "Files" },
    assets,
  });
  t.after(worker.close);
  const page = await newPage(browser);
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
  const page = await newPage(browser);
  await page.goto(server.resolvedUrls.local[0]);
  await page.setInputFiles("input", join(project, "report.pdf"));
  assert.match(
    await page.locator("output", { hasText: /^Read|:/ }).textContent(),
    /^Read application\/pdf/,
  );
  assert.match(await page.textContent("pre"), /# Quarterly report/);
});
