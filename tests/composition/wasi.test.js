// The two WASI components, under wasmtime's own command line.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { expectError, form } from "../conformance/support/client.js";
import { pdf, tar } from "../js/support/fixtures.js";
import { filesIn, ROOT, run, scratchFolder } from "../js/support/helpers.js";
import { lockedPdf } from "../js/support/locked-pdf.js";
import { freePorts, installed, startService } from "../js/support/programs.js";
import { CLI } from "../serve/support/server.js";

const COMPONENTS = resolve(ROOT, process.env.SATCHEL_COMPONENTS ?? "target/components");
const WASMTIME = installed("wasmtime", "wasmtime");
const REPORT = readFileSync(join(ROOT, "samples/report.pdf"));
const cwd = scratchFolder();
const FILES = {
  "report.pdf": REPORT,
  "locked.pdf": lockedPdf("sesame", "Open now."),
  "all.tgz": gzipSync(
    tar({ "a/scan.pdf": pdf("Typed.", { picture: "page" }), "b.csv": "n,m\n1,2\n" }),
  ),
};
for (const [name, bytes] of Object.entries(FILES)) writeFileSync(join(cwd, name), bytes);
const native = (...args) => run(CLI, ["convert", ...args], { cwd });

test("satchel-cli.wasm converts as the native command line does", async () => {
  // Once, since a build without the cache would compile it for each call.
  const compiled = join(scratchFolder(), "cli.cwasm");
  await run(WASMTIME, [
    "compile",
    "-O",
    "opt-level=0",
    "-o",
    compiled,
    join(COMPONENTS, "satchel-cli.wasm"),
  ]);
  const wasi = (args, input, granted = ".") =>
    spawnSync(WASMTIME, ["run", "--allow-precompiled", "--dir", granted, compiled, ...args], {
      cwd,
      input,
      encoding: "utf8",
    });

  const markdown = await native("report.pdf");
  assert.match(markdown, /^# \w/m);
  assert.equal(wasi(["report.pdf"]).stdout, markdown);
  assert.equal(wasi(["convert", "-"], REPORT).stdout, markdown);
  assert.equal(wasi([join(cwd, "report.pdf")], "", cwd).stdout, markdown);
  const archive = wasi(["./all.tgz"]);
  assert.equal(archive.stdout, await native("all.tgz"));
  assert.match(archive.stderr, /^satchel: warning: .*scan/);

  assert.equal(wasi(["all.tgz", "--out", "out/wasi"]).status, 0);
  await native("all.tgz", "--out", "out/native");
  const contents = (folder) =>
    filesIn(folder).map((path) => [relative(folder, path), readFileSync(path)]);
  assert.deepEqual(contents(join(cwd, "out/wasi")), contents(join(cwd, "out/native")));

  assert.match(wasi(["locked.pdf", "--password", "sesame"]).stdout, /Open now/);
  for (const [args, words] of [
    [["locked.pdf"], /^satchel: encrypted: /],
    [["none.pdf"], /There is no file none.pdf/],
    [[join(ROOT, "samples/report.pdf")], /--dir/],
    [["../report.pdf"], /--dir/],
    [[], /Usage/],
  ]) {
    const { status, stderr } = wasi(args);
    assert.equal(status, 1);
    assert.match(stderr, words);
  }
});

test("satchel-http.wasm answers POST /convert", async (t) => {
  const address = `127.0.0.1:${await freePorts(1)}`;
  const post = (query, body) =>
    fetch(`http://${address}/convert${query}`, { method: "POST", body });
  const args = [
    "serve",
    "-O",
    "opt-level=0",
    "--addr",
    address,
    join(COMPONENTS, "satchel-http.wasm"),
  ];
  t.after(await startService(WASMTIME, args, {}, () => fetch(`http://${address}`)));

  const answer = await post("", REPORT);
  assert.equal(answer.headers.get("content-type"), "text/markdown; charset=utf-8");
  assert.equal(await answer.text(), await native("report.pdf"));
  const archive = await post("?filename=all.tgz", FILES["all.tgz"]);
  assert.equal(await archive.text(), await native("all.tgz"));
  assert.match(archive.headers.get("satchel-warning"), /scan/);
  const locked = (fields) => post("", form("locked.pdf", FILES["locked.pdf"], fields));
  assert.match(await (await locked({ password: "sesame" })).text(), /Open now/);
  assert.equal((await expectError(422, "unprocessable", locked())).code, "encrypted");
  await expectError(400, "validation_error", post("?pages=x", REPORT));
  await expectError(405, "method_not_allowed", fetch(`http://${address}/convert`));
  await expectError(404, "not_found", post("/more", ""));
});
