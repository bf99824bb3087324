// Sends mixed uploads, 32 at a time, to `satchel serve` and then to workerd. None may be lost, and
// memory must stay flat. Linux only, since it reads resident memory from /proc.
//
//   SATCHEL_CLI=dist/satchel node tests/scores/soak.js [--uploads 1000] [--host serve|workerd]
import assert from "node:assert/strict";
import { parseArgs } from "node:util";
import { Client } from "../conformance/support/client.js";
import { docx, paragraph } from "../hold/support/hostile.js";
import { start } from "../hold/support/hosts.js";
import { zip } from "../hold/support/zip.js";
import { longText, noise, pdf, png } from "../js/support/fixtures.js";
import { inParallel } from "../js/support/helpers.js";
import { isolateMib, residentMib } from "./memory.js";

const AT_ONCE = 32;
const SESSIONS = 8;
const STRETCHES = 5;
/** The last stretch's figure over the largest of the first three, during which pools fill. */
const MAX_GROWTH = 1.15;
const PROGRAMS = { serve: "satchel", workerd: "workerd" };
/** Which figures must stay flat. */
const JUDGED = { serve: ["resident"], workerd: ["heap", "linear"] };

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

const orSay = (number, work) =>
  work.catch((error) => console.log(`Upload ${number}: ${error.message}`, error.cause ?? ""));

/** Sends the uploads of one stretch, adds them to `taken`, and returns its figures in MiB. */
async function sendStretch(name, host, sessions, stretch, taken) {
  const numbers = [...Array(total).keys()].filter(
    (number) => Math.floor((number * STRETCHES) / total) === stretch,
  );
  let resident = 0;
  await inParallel(AT_ONCE, numbers, async (number) => {
    const [session, file] = [sessions[number % SESSIONS], fileOf(number)];
    const upload = await orSay(number, WAYS[number % WAYS.length](session, file.name, file.bytes));
    if (upload) taken.push({ number, session, uploadId: upload.uploadId });
    resident = Math.max(resident, residentMib(PROGRAMS[name]));
  });
  return { resident, ...(name === "workerd" && (await isolateMib(host))) };
}

async function soak(name, host) {
  const sessions = Array.from({ length: SESSIONS }, () => new Client(host));
  const [taken, stretches] = [[], []];
  for (let stretch = 0; stretch < STRETCHES; stretch++) {
    stretches.push(await sendStretch(name, host, sessions, stretch, taken));
  }
  let whole = 0;
  await inParallel(SESSIONS, taken, ({ number, session, uploadId }) =>
    orSay(
      number,
      assertWhole(session, uploadId, fileOf(number)).then(() => whole++),
    ),
  );

  const series = (figure) => stretches.map((figures) => figures[figure]);
  const isFlat = (values) => values.at(-1) <= MAX_GROWTH * Math.max(...values.slice(0, 3));
  const holds = whole === total && JUDGED[name].map(series).every(isFlat);
  console.log(holds ? "ok  " : "MISS", `${name}: ${whole} of ${total} whole; MiB in each fifth:`);
  for (const figure of Object.keys(stretches[0])) {
    console.log(`       ${figure}: ${series(figure).join(", ")}`);
  }
  if (!holds) process.exitCode = 1;
}

for (const name of values.host) {
  const host = await start[name]({ inspectorPort: 0 });
  await soak(name, host).finally(() => host.stop());
}
