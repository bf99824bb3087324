import assert from "node:assert/strict";
import { expect, expectError } from "./support/client.js";
import { check } from "./support/suite.js";

check("an upload has blocks, chunks, and the place of a quotation", async (session) => {
  const { uploadId } = await session.upload("a.html", "<h1>Tides</h1><p>High at 6*2.</p>");
  const get = (view, query = "") => session.send("GET", `/${view}/${uploadId}${query}`);
  const place = { start: 9, end: 22, boxes: [] };
  const { items, next } = await expect(200, get("blocks"));
  assert.deepEqual(
    [items[1], next],
    [{ type: "paragraph", text: "High at 6*2.", ...place }, undefined],
  );
  assert.deepEqual((await expect(200, get("chunks", "?tokens=100"))).items[0].headings, ["Tides"]);
  assert.deepEqual((await expect(200, get("locate", "?quote=high+at"))).items, [place]);
  await expect(400, get("locate"));
  await expectError(404, "not_found", get("blocks", "?file=meta.json"));
});

check("a client can name a text's encoding", async (session) => {
  const bytes = Buffer.from([0x74, 0xf5]);
  const { extractedContent } = await session.upload("a.txt", bytes, { encoding: "windows-1250" });
  assert.equal(extractedContent, "tő");
  assert.equal(
    (await session.upload("a.txt", bytes, { encoding: "klingon" })).errorCode,
    "invalid-argument",
  );
});
