// Follows docs/guide.md as a newcomer would, on the packed package and a stand-in for the model.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { convert } from "satchel-wasm";
import { filesIn, startProvider } from "../chat/support/provider.js";
import { ROOT, run } from "./support/helpers.js";
import { installPackage } from "./support/installed.js";
import { samplesOf } from "./support/samples.js";

const GUIDE = "docs/guide.md";
const REPORT = join(ROOT, "samples/report.pdf");

const [, installing, converting, uploading, asking, querying, sending] = samplesOf(GUIDE, "sh");
const [converted, uploaded, queried, sent] = samplesOf(GUIDE, "text");

let project;

before(async () => {
  project = await installPackage();
  const sdk = "node_modules/@anthropic-ai";
  symlinkSync(join(ROOT, sdk), join(project, sdk));
  copyFileSync(REPORT, join(project, "report.pdf"));
  for (const code of samplesOf(GUIDE, "js")) {
    const [, name] = code.match(/^\/\/ (\S+)\n/);
    writeFileSync(join(project, name), code);
  }
});

const shell = (command, env) => run("sh", ["-c", command], { cwd: project, env });

/** Runs a command against a model that gives these replies in turn. */
async function withModel(t, command, replies) {
  const { url, requests } = await startProvider(t, (_, index) => replies[index]);
  const env = { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "none", NO_PROXY: "127.0.0.1" };
  return { printed: await shell(command, env), requests };
}

const lastToolResult = (requests) => requests.at(-1).messages.at(-1).content[0];

test("step 1 names the tarball that is packed", () => {
  const [, tarball] = installing.match(/^npm install (\S+)/m);
  assert.ok(existsSync(join(project, tarball)), tarball);
});

test("step 2 prints the Markdown", async () => {
  const printed = await shell(converting);
  assert.equal(printed.slice(0, converted.length), converted);
});

test("step 3 keeps the upload", async () => {
  const printed = await shell(uploading);
  assert.equal(printed.trim(), uploaded.trim());
});

test("step 4 sends the PDF that an earlier process stored", async (t) => {
  const { printed, requests } = await withModel(t, asking, ["A second crane."]);
  assert.equal(printed, "A second crane.\n");
  assert.deepEqual(filesIn(requests[0]), [
    { place: "user", type: "application/pdf", bytes: readFileSync(REPORT) },
  ]);
});

test("step 5 runs the model's query, and gives it the result", async (t) => {
  const { printed, requests } = await withModel(t, querying, [
    { tool: "query_upload", input: { sql: 'SELECT sum(Ships) FROM "report.pdf"' } },
    "The harbour handled 1,930 ships.",
  ]);
  assert.equal(printed, queried);
  assert.ok(requests[0].tools.some(({ input_schema }) => input_schema.properties.sql));
  assert.match(lastToolResult(requests).content[0].text, /\| 1930 \|/);
});

test("step 6 saves the document that the model sent", async (t) => {
  const { printed } = await withModel(t, sending, [
    { tool: "create_document", input: { path: "summary.docx", markdown: "# Traffic rose" } },
    { tool: "send_file", input: { path: "summary.docx" } },
    "Here it is.",
  ]);
  assert.equal(printed, `${sent}Here it is.\n`);
  const { markdown } = await convert(readFileSync(join(project, "outbox/summary.docx")));
  assert.match(markdown, /^# Traffic rose/);
});

test("the name that a model gives a sent file does not lead out of the outbox", async (t) => {
  await withModel(t, sending, [
    { tool: "send_file", input: { path: "summary.docx", name: "../other.docx" } },
    "Here it is.",
  ]);
  assert.ok(existsSync(join(project, "outbox/other.docx")));
});
