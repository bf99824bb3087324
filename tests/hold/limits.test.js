import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { crc32, inflateRawSync } from "node:zlib";
import { Client, expect, expectError, form } from "../conformance/support/client.js";
import { noise, tar } from "../js/support/fixtures.js";
import { run, scratchFolder } from "../js/support/helpers.js";
import { CLI } from "../serve/support/server.js";
import { CASES } from "./support/cases.js";
import { limitFlags, start } from "./support/hosts.js";
import { zipQuine } from "./support/quine.js";

const MAX_MEMORY = 64 << 20;
const UPLOAD_LIMITS = { maxFileBytes: 1 << 20, maxQueuedUploads: 2 };

const hosts = {};
before(async () => {
  hosts.serve = await start.serve({ limits: UPLOAD_LIMITS, flags: ["--concurrency", "1"] });
  hosts.workerd = await start.workerd({ limits: UPLOAD_LIMITS });
});
after(() => Promise.all(Object.values(hosts).map((host) => host.stop())));

async function onCommandLine(bytes, { filename, limits }) {
  const [file, out] = [join(scratchFolder(), filename), scratchFolder()];
  await writeFile(file, bytes);
  const flags = ["--json", "--out", out, "--set", "inlineMembers=true", ...limitFlags(limits)];
  const printed = await run(CLI, ["convert", file, ...flags]).catch(({ cause }) => {
    assert.equal(cause.code, 1, cause.stderr);
    return cause.stdout;
  });
  const report = JSON.parse(printed);
  if (report.error) return report;
  return { ...report, markdown: await readFile(join(out, "content.md"), "utf8").catch(() => "") };
}

/** Its peak memory is that of the isolate, over all cases so far. */
function inWorkerd(body, { filename, limits }) {
  const options = JSON.stringify({ filename, limits, images: true });
  const headers = { options };
  return expect(200, fetch(`${hosts.workerd.url}/report`, { method: "POST", headers, body }));
}

function assertHeld({ error, warnings = [], capabilities, markdown, stats }, { names, keeps }) {
  const reasons = error ? [error] : warnings;
  const seen = JSON.stringify({ reasons, capabilities, stats, start: markdown?.slice(0, 300) });
  assert.ok(stats.peakMemoryBytes < MAX_MEMORY, seen);
  if (keeps) assert.ok(keeps.test(markdown), seen);
  if (!names) return;
  assert.ok(error || capabilities.truncated, seen);
  const code = reasons.find(({ message }) => names.test(message))?.code;
  assert.ok(["limit-exceeded", "member-failed"].includes(code), seen);
}

for (const limit of CASES) {
  test(`${limit.filename} is held within 64 MiB`, async (t) => {
    const bytes = limit.make();
    for (const convert of [onCommandLine, inWorkerd])
      await t.test(convert.name, async () => assertHeld(await convert(bytes, limit), limit));
  });
}

test("itself.zip holds itself, byte for byte and with a true checksum", async () => {
  const bytes = zipQuine("itself.zip");
  const start = 30 + bytes.readUInt16LE(26);
  assert.deepEqual(inflateRawSync(bytes.subarray(start, start + bytes.readUInt32LE(18))), bytes);
  assert.equal(bytes.readUInt32LE(14), crc32(bytes));

  const session = new Client(hosts.serve);
  const { uploadId, artifacts } = await session.upload("itself.zip", bytes);
  const members = artifacts.filter(({ role }) => role === "member");
  assert.ok(members.length > 1);
  for (const { path } of members) assert.deepEqual(await session.download(uploadId, path), bytes);
});

for (const name of ["serve", "workerd"]) {
  test(`${name} refuses a file past maxFileBytes, sent or announced`, async () => {
    const session = new Client(hosts[name]);
    const size = UPLOAD_LIMITS.maxFileBytes + 1;
    for (const send of [
      () => session.send("POST", "/upload", { body: form("a.bin", noise(size)) }),
      () => session.post("/upload-parts", { filename: "a.bin", size }),
    ]) {
      const { code, message } = await expectError(400, "validation_error", send());
      assert.equal(code, "too-large", message);
    }
    assert.deepEqual(await session.list(), []);
  });

  test(`${name} refuses uploads while its queue is full, and finishes those that it took`, async () => {
    const session = new Client(hosts[name]);
    // A run has forty times the steps of an upload, so the queue can only grow.
    const slow = tar(Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`${n}.txt`, "A"])));
    const send = () => session.send("POST", "/upload-async", { body: form("slow.tar", slow) });
    const taken = [];
    let response = await send();
    for (; response.ok && taken.length < 50; response = await send())
      taken.push((await response.json()).uploadId);
    assert.match((await expectError(503, "unavailable", response)).message, /maxQueuedUploads/);
    for (const uploadId of taken) assert.equal((await session.settled(uploadId)).status, "ready");
    assert.equal((await session.list()).length, taken.length);
    assert.equal((await session.upload("a.txt", "Room again")).status, "ready");
  });
}
