import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdir, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, expectError, until } from "../conformance/support/client.js";
import { longText, pdf, tar } from "../js/support/fixtures.js";
import { halfUpload } from "./support/half.js";
import { check } from "./support/suite.js";

const MEMBERS = 300;
const member = (_, index) => [`${index}.txt`, `Member ${index}`];
/** Its run has so many durable steps that a test can step in between. */
const SLOW = tar(Object.fromEntries(Array.from({ length: MEMBERS }, member)));

const midRun = (session, uploadId, attempt) =>
  until(`run ${attempt} is under way`, async () => {
    const { status, attempts, progress } = await session.get(uploadId);
    assert.equal(status, "processing");
    return attempts === attempt && progress?.stage === "artifacts";
  });

const converted = ({ artifacts }) =>
  artifacts.filter(({ role }) => role === "member-content").length;

check(
  "an upload finishes after SIGKILL in mid-run, whatever meta.json says",
  async (server, session) => {
    const foreign = await session.store("foreign.txt", "Not yours");
    const uploadId = await session.queue("slow.tar", SLOW);
    await midRun(session, uploadId, 1);
    await server.stop("SIGKILL");

    const metaPath = server.pathOf(session, uploadId, "meta.json");
    const meta = JSON.parse(await readFile(metaPath));
    const artifacts = [
      { path: "x", mimeType: "text/plain", size: 9, blobRef: foreign.source.blobRef },
    ];
    await writeFile(
      metaPath,
      JSON.stringify({ ...meta, attempts: 0, source: foreign.source, artifacts }),
    );
    await writeFile(server.pathOf(session, uploadId, "stale.txt"), "left by the first run");
    await server.start();

    const upload = await session.settled(uploadId);
    assert.deepEqual(
      [upload.status, upload.attempts, upload.source],
      ["ready", 2, { kind: "file" }],
    );
    assert.equal(converted(upload), MEMBERS);
    assert.deepEqual((await readdir(server.pathOf(session, uploadId))).sort(), [
      "content.index",
      "content.md",
      "converted",
      "members",
      "meta.json",
      "slow.tar",
    ]);
    await expect(204, session.send("DELETE", `/uploads/${uploadId}`));
    assert.equal(`${await session.download(foreign.uploadId, "foreign.txt")}`, "Not yours");
  },
);

check("an upload whose three runs are killed fails with a reason", async (server, session) => {
  const uploadId = await session.queue("slow.tar", SLOW);
  for (const attempt of [1, 2, 3]) {
    await midRun(session, uploadId, attempt);
    await server.stop("SIGKILL");
    await server.start();
  }
  const { status, attempts, error } = await session.settled(uploadId);
  assert.deepEqual([status, attempts, error], ["failed", 3, "Processing interrupted by restart"]);
  assert.deepEqual((await readdir(server.pathOf(session, uploadId))).sort(), [
    "meta.json",
    "slow.tar",
  ]);
});

check("SIGTERM lets the run under way finish", async (server, session) => {
  const uploadId = await session.queue("slow.tar", SLOW);
  await midRun(session, uploadId, 1);
  assert.equal(await server.stop("SIGTERM"), 0);
  const meta = JSON.parse(await readFile(server.pathOf(session, uploadId, "meta.json")));
  assert.deepEqual([meta.status, meta.attempts, converted(meta)], ["ready", 1, MEMBERS]);
});

check("a file in parts outlasts a restart half-way", async (server, session) => {
  const bytes = longText(12);
  const parts = await session.beginParts("long.txt", bytes, { partSize: 5 << 20 });
  await expect(204, session.putPart(parts, 1, bytes));
  await server.stop("SIGKILL");
  await server.start();
  const { received } = await expect(200, session.send("GET", `/upload-parts/${parts.uploadId}`));
  assert.deepEqual(received, [1]);
  const upload = await session.finishParts(parts.uploadId, bytes);
  assert.deepEqual([upload.status, upload.source.kind], ["ready", "blob"]);
  assert.match(`${await session.download(upload.uploadId, "content.md")}`, /THE END\W*$/);
});

check("a file that a kill cut off is dropped at the next start", async (server, session) => {
  const sending = await halfUpload(server, session);
  await Promise.all([once(sending, "error"), server.stop("SIGKILL")]);
  await server.start();
  assert.deepEqual([await server.search("lazy dog"), await server.search("half.txt")], [[], []]);
});

check("after a purge, the data folder holds nothing of the file", async (server, session) => {
  const bundle = tar({ "zebrafish-inner.pdf": pdf("zebrafish on a page") });
  const uploads = [
    await session.upload("zebrafish.tar", bundle, { messageId: "m", password: "zebrafish" }),
    await session.store("zebrafish.txt", "A zebrafish."),
  ];
  const kept = await session.upload("kept.txt", "An axolotl.");
  assert.ok((await server.search("zebrafish")).length > 4);
  for (const { uploadId } of uploads) {
    await expect(204, session.send("DELETE", `/uploads/${uploadId}?purge=true`));
  }
  assert.deepEqual(await server.search("zebrafish"), []);
  assert.equal((await session.get(kept.uploadId)).status, "ready");
  await expect(204, session.send("DELETE", ""));
  assert.deepEqual(await server.search("axolotl"), []);
});

check(
  "a link or a folder that the agent puts in an upload's way does no harm",
  async (server, session) => {
    const { uploadId } = await session.upload("a.md", "Mine");
    const [outside, place] = [
      join(server.data, "outside.txt"),
      (name) => server.pathOf(session, uploadId, name),
    ];
    await writeFile(outside, "Outside");
    await Promise.all(["content.md", "meta.json"].map((name) => rm(place(name))));
    await symlink(outside, place("content.md"));
    await mkdir(place("meta.json/inner"), { recursive: true });
    await expectError(403, "forbidden", session.send("GET", `/uploads/${uploadId}/content.md`));

    await expect(202, session.send("POST", `/uploads/${uploadId}/reprocess`));
    assert.equal((await session.settled(uploadId)).extractedContent, "Mine");
    assert.equal(JSON.parse(await readFile(place("meta.json"))).status, "ready");
    assert.equal(await readFile(outside, "utf8"), "Outside");
  },
);

check("an upload that roj left is served", async (server, session) => {
  const meta = {
    filename: "old.txt",
    mimeType: "text/plain",
    size: 3,
    status: "ready",
    createdAt: 1,
  };
  await mkdir(server.pathOf(session, "old"), { recursive: true });
  await writeFile(server.pathOf(session, "old", "meta.json"), JSON.stringify(meta));
  await writeFile(server.pathOf(session, "old", "old.txt"), "abc");
  assert.equal(`${await session.download("old", "old.txt")}`, "abc");
  assert.equal((await session.list("?pending=true"))[0].filename, "old.txt");
});
