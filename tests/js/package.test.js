// What a user gets: the packed tarball, installed in a folder outside the checkout.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pdf } from "./support/fixtures.js";
import { form, ROOT, run } from "./support/helpers.js";
import { installPackage } from "./support/installed.js";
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

const project = await installPackage();
writeFileSync(join(project, "report.pdf"), REPORT);

test("the package converts, renders and queries on Node", async () => {
  const program = `
    import { openAsBlob } from "node:fs";
    import { convert, createSatchel, memoryStores, render } from "satchel-wasm";

    const report = await openAsBlob("report.pdf");
    const { markdown } = await convert(report);
    const pictures = [];
    for await (const { height } of render(report, { edge: 400 })) pictures.push(height);

    const session = createSatchel(memoryStores()).session("own");
    const table = new File(["port,crates\\nOslo,19\\nPune,23\\n"], "crates.csv");
    await session.uploads.add(table);
    const sql = 'SELECT sum(crates) FROM "crates.csv"';
    const { text } = await session.tools.call("query_upload", { sql });
    console.log(JSON.stringify({ markdown, pictures, text }));`;
  writeFileSync(join(project, "program.js"), program);
  const printed = await run(process.execPath, ["program.js"], { cwd: project });
  const { markdown, pictures, text } = JSON.parse(printed);
  assert.match(markdown, /# Quarterly report/);
  assert.deepEqual(pictures, [400]);
  assert.match(text, /\| 42 \|/);
});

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
