import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, expect, expectError, form } from "../conformance/support/client.js";
import { longText } from "../js/support/fixtures.js";
import { startFor } from "./support/hosts.js";
import { BLOCK_BYTES, DISK_BYTES, smallDisk } from "./support/small-disk.js";
import { filled, zip } from "./support/zip.js";

const STORAGE_ERROR = "upload_storage_error";

/** An upload whose every run met the full disk has failed, and keeps its original for another. */
async function textWithRoom(session, uploadId) {
  if ((await session.settled(uploadId)).errorCode === "storage")
    await expect(202, session.send("POST", `/uploads/${uploadId}/reprocess`));
  const { extractedContent, error } = await session.settled(uploadId);
  return error ?? extractedContent.trim();
}

for (const name of ["serve", "node"]) {
  test(`${name} keeps nothing of what does not fit its disk, and goes on`, async (t) => {
    const host = await startFor(t, name, { ...(await smallDisk(t)), limits: { maxRetries: 0 } });
    const session = new Client(host);
    const kept = await session.upload("kept.txt", "Kept");

    const large = longText(5);
    const body = form("large.txt", large);
    await expectError(500, STORAGE_ERROR, session.send("POST", "/upload", { body }));
    assert.deepEqual([await host.search("lazy dog"), await host.search("large.txt")], [[], []]);

    const parts = await session.beginParts("large.txt", large);
    await expectError(500, STORAGE_ERROR, session.putPart(parts, 1, large));
    assert.deepEqual(await host.search("lazy dog"), []);

    const archive = zip({ "swells.txt": filled("z", 5) });
    const swollen = await session.settled(await session.queue("a.zip", archive));
    assert.deepEqual([swollen.status, swollen.errorCode], ["failed", "storage"]);
    assert.deepEqual(await session.download(swollen.uploadId, "a.zip"), archive);
    assert.deepEqual(await host.search("z".repeat(99)), []);

    assert.deepEqual(await session.get(kept.uploadId), kept);
    assert.equal((await session.upload("next.txt", "Next")).status, "ready");
  });

  test(`${name} loses no upload that it took, at whichever step its disk fills`, async (t) => {
    const { data, leave } = await smallDisk(t);
    if (!leave) return t.skip("It needs the right to mount a tmpfs.");
    const host = await startFor(t, name, { data });
    const session = new Client(host);
    const textOf = (filename) => `This is ${filename}.`;
    const [taken, refused] = [[], []];
    for (let blocks = 0; blocks < 24; blocks++) {
      leave(blocks * BLOCK_BYTES);
      const filename = `file-${blocks}.txt`;
      const body = form(filename, textOf(filename));
      const response = await session.send("POST", "/upload", { body });
      assert.ok([201, 500].includes(response.status), await response.text());
      (response.ok ? taken : refused).push(filename);
    }
    assert.ok(taken.length > 0 && refused.length > 0, `taken: ${taken}; refused: ${refused}`);

    await host.stop();
    leave(DISK_BYTES);
    await host.start();
    // A 500 can come after an upload was recorded, and then that one must be whole too.
    const listed = await session.list();
    for (const { uploadId, filename } of listed)
      assert.equal(await textWithRoom(session, uploadId), textOf(filename));
    const isListed = (filename) => listed.some((upload) => upload.filename === filename);
    assert.deepEqual(taken.filter(isListed), taken);
    for (const filename of refused.filter((filename) => !isListed(filename)))
      assert.equal(await host.holds(filename), false, filename);
    await expect(204, session.send("DELETE", ""));
    assert.deepEqual(await host.search("This is"), []);
  });
}
