import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { Client, expect, until } from "../conformance/support/client.js";
import { halfPart, halfUpload } from "../serve/support/half.js";
import { startFor } from "./support/hosts.js";

const PART_BYTES = 5 << 20;

for (const name of ["serve", "node", "workerd"]) {
  test(`${name} keeps nothing from a client that hangs up, and all that it had taken`, async (t) => {
    const host = await startFor(t, name);
    const session = new Client(host);
    const gone = (text) =>
      until(`"${text}" is gone`, async () => !(await host.holds(text, session)));
    const kept = await session.upload("kept.txt", "Kept");

    await once((await halfUpload(host, session)).destroy(), "error");
    await gone("half.txt");
    assert.equal(await host.holds("lazy dog", session), false);

    const bytes = Buffer.alloc(PART_BYTES + 9, 7);
    const parts = await session.beginParts("a.bin", bytes, { partSize: PART_BYTES });
    await expect(204, session.putPart(parts, 2, bytes));
    await once((await halfPart(host, session, parts)).destroy(), "error");
    const { received } = await expect(200, session.send("GET", `/upload-parts/${parts.uploadId}`));
    assert.deepEqual(received, [2]);
    await session.finishParts(parts.uploadId, bytes);
    await gone("lazy dog");

    assert.ok(bytes.equals(await session.download(parts.uploadId, "a.bin")));
    assert.deepEqual(await session.get(kept.uploadId), kept);
    assert.equal((await session.list()).length, 2);
  });
}
