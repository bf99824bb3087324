// Checks real output against each provider's official SDK: its types under tsc, and its schema
// where it has one. User messages come from the command line, tool results from the package.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { RunAgentInputSchema } from "@ag-ui/core/schemas";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { modelMessageSchema } from "ai";
import { createSatchel, memoryStores } from "satchel-wasm";
import { pdf, png } from "../js/support/fixtures.js";
import { run, scratchFolder } from "../js/support/helpers.js";
import { CLI } from "../serve/support/server.js";
import { sourceFolder } from "./sources.js";
import { TARGETS } from "./targets.js";

const FILES = {
  "Q3 report.pdf": pdf("First page", "Second page"),
  "chart.png": png(200, 100),
  "cities.csv": Buffer.from("city,people\nOslo,717710\n"),
  "blob.bin": Buffer.from([0, 1, 2, 0xff]),
};

const session = createSatchel(memoryStores()).session("s1");
const uploads = [];
for (const [name, bytes] of Object.entries(FILES)) {
  uploads.push(await session.uploads.add(new File([bytes], name)));
}

const folder = scratchFolder();
for (const [name, bytes] of Object.entries(FILES)) writeFileSync(join(folder, name), bytes);

async function userMessage(options) {
  const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
  const args = ["message", ...flags, "--text", "Compare them.", ...Object.keys(FILES)];
  return JSON.parse(await run(resolve(CLI), args, { cwd: folder }));
}

async function toolResults({ options, toolResult }) {
  const results = [];
  for (const input of [{ upload: "Q3 report.pdf", pages: "2" }, { upload: "chart.png" }]) {
    const answer = await session.tools.call("view_pages", input, options);
    assert.equal(answer.isError, false, answer.text);
    results.push(toolResult(answer.content));
  }
  return session.forModel(results, options);
}

const outputs = {};
for (const [name, target] of Object.entries(TARGETS)) {
  outputs[name] = [await userMessage(target.options), ...(await toolResults(target))];
}

/** As a literal, so that tsc also refuses members that the type does not have. */
function declaration({ from, type }, messages) {
  const literal = JSON.stringify(messages, null, 1)
    // Bedrock's SDK takes bytes, and sends them as this base64.
    .replace(/"bytes": "[^"]+"/g, '"bytes": new Uint8Array()');
  return `import type { ${type} } from "${from}";
export const messages: ${type}[] = ${literal};
// @ts-expect-error: the check must be able to fail
export const wrong: ${type} = { role: "user", content: [{ type: "upload", uploadId: "u" }] };
`;
}

test("each provider's messages have its SDK's types", async (context) => {
  const sources = sourceFolder(context);
  for (const [name, target] of Object.entries(TARGETS)) {
    writeFileSync(join(sources, `${name}.ts`), declaration(target, outputs[name]));
  }
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "nodenext" };
  const config = { compilerOptions, files: Object.keys(TARGETS).map((name) => `${name}.ts`) };
  writeFileSync(join(sources, "tsconfig.json"), JSON.stringify(config));
  assert.equal(await run("npx", ["--no", "--", "tsc", "-p", sources]), "");
});

for (const name of Object.keys(TARGETS)) {
  test(`${name} gets every file, in messages and from tool results`, () => {
    const request = JSON.stringify(outputs[name]);
    const count = (text) => request.split(text).length - 1;
    const expected = name === "text-only" ? 0 : 2;
    assert.equal(count("JVBERi0"), expected, "PDFs");
    assert.equal(count("iVBORw0KGgo"), expected, "PNGs");
    assert.equal(count("Second page"), 2 - expected);
    assert.equal(count("| Oslo | 717710 |"), 1);
    assert.equal(count("unavailable: blob.bin"), 1);
    assert.equal(count('"uploadId"'), 0);
  });
}

test("the AI SDK's and MCP's schemas accept the output", () => {
  for (const message of [...outputs["ai-sdk"], ...outputs["ai-sdk-anthropic"]]) {
    modelMessageSchema.parse(message);
  }
  for (const result of outputs.mcp) CallToolResultSchema.parse(result);
});

test("AG-UI's schema accepts an inlined run", async () => {
  const content = uploads.map(({ uploadId }) => ({
    type: "document",
    source: { type: "url", value: `satchel:${uploadId}` },
  }));
  const messages = [{ id: "m1", role: "user", content }];
  const { input } = await session.inlineRun({ threadId: "t", runId: "r", messages });
  const parts = RunAgentInputSchema.parse(input).messages[0].content;
  assert.deepEqual(
    parts.map((part) => [part.type, part.source?.type]),
    [
      ["document", "data"],
      ["image", "data"],
      ["text", undefined],
      ["text", undefined],
    ],
  );
});
