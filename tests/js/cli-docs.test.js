// What the manual shows of the command line and the routes, tried on the real ones.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { CLI, Server } from "../serve/support/server.js";
import { pdf } from "./support/fixtures.js";
import { findProgram, json, run, scratchFolder } from "./support/helpers.js";
import { samplesOf } from "./support/samples.js";

const cwd = scratchFolder();
const SCANS = [4, 5];
const pageOf = (number) => (SCANS.includes(number) ? { picture: "page" } : `Leaf ${number}.`);
const pages = Array.from({ length: 16 }, (_, index) => pageOf(index + 1));
writeFileSync(join(cwd, "report.pdf"), pdf(...pages));

const PATH = dirname(resolve(CLI)) + delimiter + process.env.PATH;
const shell = (line) => run("sh", ["-c", line], { cwd, env: { PATH, no_proxy: "127.0.0.1" } });

let server;
before(async () => {
  server = await Server.create();
});
after(() => server.dispose());

test("each flag in the synopsis of docs/cli.md is one of its command's", async () => {
  for (const line of samplesOf("docs/cli.md", "text")[0].trim().split("\n")) {
    const help = await run(CLI, [line.split(" ")[1], "--help"]);
    for (const flag of line.match(/--[\w-]+/g)) assert.match(help, new RegExp(` ${flag} `), line);
  }
});

test("the report in docs/cli.md has the fields and the warning of a real one", async () => {
  const shown = JSON.parse(samplesOf("docs/cli.md", "json")[0]);
  const real = JSON.parse(await shell("satchel convert report.pdf --json"));
  const withoutFigures = (report) =>
    JSON.stringify(report, (_, value) => (typeof value === "number" ? 0 : value), 1);
  assert.equal(withoutFigures(shown), withoutFigures(real));
});

test("the command in docs/pdf.md prints the pages that it names", async () => {
  const markdown = await shell(samplesOf("docs/pdf.md", "sh")[0]);
  assert.deepEqual(markdown.match(/(?<=<!-- page )\d+/g), ["12", "13", "14", "15"]);
});

test("the curl command in docs/routes.md uploads a file", async (t) => {
  if (!findProgram("curl")) return t.skip("curl is not installed");
  const [command] = samplesOf("docs/routes.md", "sh")[0].match(/^curl .*/m);
  const [origin, address] = command.match(/http:\/\/([^/]+)/);
  assert.ok((await run(CLI, ["serve", "--help"])).includes(`[default: ${address}]`));
  const { status, extractedContent } = JSON.parse(await shell(command.replace(origin, server.url)));
  assert.equal(status, "ready");
  assert.match(extractedContent, /Leaf 1\./);
});

test("the error in docs/routes.md is a real one", async () => {
  const file = json({ filename: "report.pdf", blobRef: "s1/report.pdf" });
  const response = await fetch(`${server.url}/sessions/s1/uploads/stored`, file);
  assert.deepEqual(await response.json(), JSON.parse(samplesOf("docs/routes.md", "json")[0]));
});
