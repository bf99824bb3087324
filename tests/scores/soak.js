// Sends mixed uploads, 32 at a time, to `satchel serve` and then to workerd. None may be lost, and
// memory must stay flat. Linux only, since it reads resident memory from /proc.
//
//   SATCHEL_CLI=dist/satchel node tests/scores/soak.js [--uploads 1000] [--host serve|workerd]
import assert from "node:assert/strict";
import { parseArgs } from "node:util";
import { Client, expect } from "../conformance/support/client.js";
import { docx, paragraph } from "../hold/support/hostile.js";
import { start } from "../hold/support/hosts.js";
import { zip } from "../hold/support/zip.js";
import { longText, noise, pdf, png } from "../js/support/fixtures.js";
import { inParallel } from "../js/support/helpers.js";
import { residentMib } from "./resident.js";

const AT_ONCE = 32;
const SESSIONS = 8;
const STRETCHES = 5;
/** The last stretch's peak over the largest of the first three, during which pools fill. */
const MAX_GROWTH = 1.15;
const PROGRAMS = { serve: "satchel", workerd: "workerd" };

const { values } = parseArgs({
  options: {
    uploads: { type: "string", default: "1000" },
    host: { type: "string", multiple: true, default: Object.keys(PROGRAMS) },
  },
});
const total = Number(values.uploads);

const PICTURE = png();
const FILES = [
  { name: "a.pdf", make: (mark) => pdf({ lines: [mark], picture: true }, "Another page.") },
  { name: "a.docx", make: (mark) => docx(paragraph(mark).repeat(200)) },
  { name: "a.csv", make: (mark) => `name,count\n${`${mark},1\n`.repeat(500)}` },
  { name: "a.html", make: (mark) => `<!doctype html><h1>${mark}</h1>` },
  { name: "a.txt", make: (mark) => `${mark}\n\n${longText(0.5)}` },
  { name: "a.zip", make: (mark) => zip({ [`${mark}.pdf`]: pdf(mark), "b.png": PICTURE }) },
  { name: "a.png", make: () => PICTURE, hasText: false },
  { name: "a.bin", make: () => noise(1 << 20), hasText: false },
  { name: "cut.pdf", make: (mark) => `%PDF-1.7\n% ${mark}`, status: "failed", hasText: false },
  { name: "a.md", make: (mark) => `# ${mark}` },
];
const WAYS = [
  (session, name, bytes) => session.upload(name, bytes),
  async (session, name, bytes) => session.settled(await session.queue(name, bytes)),
  (session, name, bytes) => session.store(name, bytes),
];

function fileOf(number) {
  const { make, ...file } = FILES[number % FILES.length];
  const mark = `Upload${number}x`;
  return { status: "ready", hasText: true, ...file, mark, bytes: Buffer.from(make(mark)) };
}

async function assertWhole(session, uploadId, { name, bytes, mark, status, hasText }) {
  const upload = await session.get(uploadId);
  assert.equal(upload.status, status, upload.error);
  assert.ok(!hasText || upload.extractedContent.includes(mark), "its text is not its own");
  assert.ok(bytes.equals(await session.download(uploadId, name)), "its original has changed");
}

async function soak(name, host) {
  const sessions = Array.from({ length: SESSIONS }, () => new Client(host));
  const [taken, peaks] = [[], Array(STRETCHES).fill(0)];
  let [done, whole] = [0, 0];
  const orSay = (number, work) =>
    work.catch((error) => console.log(`Upload ${number}: ${error.message}`, error.cause ?? ""));

  async function send(number) {
    const [session, file] = [sessions[number % SESSIONS], fileOf(number)];
    const upload = await orSay(number, WAYS[number % WAYS.length](session, file.name, file.bytes));
    if (upload) taken.push({ number, session, uploadId: upload.uploadId });
    const stretch = Math.floor((done++ * STRETCHES) / total);
    peaks[stretch] = Math.max(peaks[stretch], residentMib(PROGRAMS[name]));
  }
  const check = ({ number, session, uploadId }) =>
    orSay(
      number,
      assertWhole(session, uploadId, fileOf(number)).then(() => whole++),
    );

  const started = Date.now();
  await inParallel(AT_ONCE, Array(total).keys(), send);
  const seconds = Math.round((Date.now() - started) / 1000);
  await inParallel(SESSIONS, taken, check);

  const holds = whole === total && peaks.at(-1) <= MAX_GROWTH * Math.max(...peaks.slice(0, 3));
  const figures = `${whole} of ${total} whole, in ${seconds} s; peak resident MiB in each fifth`;
  console.log(holds ? "ok  " : "MISS", `${name}: ${figures}: ${peaks.join(", ")}`);
  if (name === "workerd") console.log("    ", await expect(200, fetch(`${host.url}/stats`)));
  if (!holds) process.exitCode = 1;
}

for (const name of values.host) {
  const host = await start[name]();
  await soak(name, host).finally(() => host.stop());
}
