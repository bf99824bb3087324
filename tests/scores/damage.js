// Uploads each file of a folder to one `satchel serve`, cut short at ten points and with bytes
// changed at random. None may trap, run out of time or memory, or end the host. Those that do are
// kept in a folder that the last line names.
//
//   SATCHEL_CLI=dist/satchel node tests/scores/damage.js FOLDER [--changes 10] [--seed 1]
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { Client, expect } from "../conformance/support/client.js";
import { filesIn, inParallel } from "../js/support/helpers.js";
import { Server } from "../serve/support/server.js";

const CUTS = 10;
const LIMITS = ["--timeout", "60", "--max-memory", "96"];
const FAULTS = ["crashed", "timeout", "storage"];
const FAULT_MESSAGE = /Panic|crashed|misused a handle|time for processing|MiB of memory/;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { changes: { type: "string", default: "10" }, seed: { type: "string", default: "1" } },
});

/** Numbers below a bound, which depend only on the seed and the label. */
function randomFor(label) {
  let count = 0;
  return (bound) =>
    createHash("sha256").update(`${values.seed} ${label} ${count++}`).digest().readUInt32LE() %
    bound;
}

/** Changes 1 to 128 bytes; half of them near an end, where headers and directories are. */
function changed(original, random) {
  const bytes = Buffer.from(original);
  for (let left = 2 ** random(8); left > 0; left--) {
    const near = random(Math.min(bytes.length, 2048));
    const place = random(2) ? random(bytes.length) : [near, bytes.length - 1 - near][random(2)];
    bytes[place] = [0, 0xff, "9".charCodeAt(0), random(256), random(256)][random(5)];
  }
  return bytes;
}

function* damaged(path) {
  const [bytes, name] = [readFileSync(path), basename(path)];
  if (bytes.length === 0) return;
  for (let cut = 1; cut <= CUTS; cut++) {
    // The last one loses only its very end.
    const length = Math.floor(((bytes.length - 1) * cut) / CUTS);
    yield [`cut-${cut}-${name}`, bytes.subarray(0, length)];
  }
  for (let change = 1; change <= Number(values.changes); change++)
    yield [`change-${change}-${name}`, changed(bytes, randomFor(`${name} ${change}`))];
}

/** A member's fault is a warning, in which only the message tells the cause. */
function faultOf({ errorCode, error, warnings = [] }) {
  const isFault = ({ code, message }) => FAULTS.includes(code) || FAULT_MESSAGE.test(message);
  return [{ code: errorCode, message: error }, ...warnings].find(isFault);
}

const files = filesIn(positionals[0]);
const server = await Server.create(...LIMITS);
const counts = { ready: 0, failed: 0, faults: 0 };
let findings;

async function tryFile(path) {
  const session = new Client(server);
  for (const [name, bytes] of damaged(path)) {
    const upload = await session.upload(name, bytes).catch(({ message }) => ({
      errorCode: "crashed",
      error: `The host gave no answer: ${message}`,
    }));
    const fault = faultOf(upload);
    counts[fault ? "faults" : upload.status]++;
    if (!fault) continue;
    findings ??= mkdtempSync(join(tmpdir(), "satchel-damage-"));
    writeFileSync(join(findings, name), bytes);
    console.log(`${name}: ${fault.code}: ${fault.message}`);
  }
  await expect(204, session.send("DELETE", ""));
}

try {
  await inParallel(availableParallelism() + 1, files, tryFile);
} finally {
  await server.dispose();
  const { ready, failed, faults } = counts;
  const summary = `${ready} ready, ${failed} failed with a reason, ${faults} faults`;
  console.log(`Damaged copies of ${files.length} files: ${summary}.`, findings ?? "");
}
process.exitCode = counts.faults === 0 && counts.ready > 0 ? 0 : 1;
