import assert from "node:assert/strict";
import { mailWith, onePage, pixelsOf } from "../js/support/pixels.js";
import { expect, expectError } from "./support/client.js";
import { check } from "./support/suite.js";

const PAGE = onePage("1 0 0 rg 0 50 50 50 re f");

check("a page is served as a picture, which a client can keep", async (session) => {
  const { uploadId } = await session.upload("a.pdf", PAGE);
  const get = (path, init) => session.send("GET", `/pages/${uploadId}/${path}`, init);
  const response = await get("1?edge=128");
  const { width, at } = pixelsOf(await response.arrayBuffer());
  assert.deepEqual(
    [response.headers.get("content-type"), width, at(0.25, 0.25), at(0.75, 0.25)],
    ["image/png", 128, "#ff0000", "#ffffff"],
  );
  const headers = { "if-none-match": response.headers.get("etag") };
  assert.equal((await get("1?edge=128", { headers })).status, 304);
  await expectError(404, "not_found", get("2"));
  await expect(400, get("1?edge=129"));
});

check("so is a page of a member, and a text has none", async (session) => {
  const { uploadId } = await session.upload("a.eml", mailWith("a.pdf", PAGE));
  const get = (query) => session.send("GET", `/pages/${uploadId}/1?edge=128${query}`);
  assert.equal(
    pixelsOf(await (await get("&file=members/a.pdf")).arrayBuffer()).at(0.25, 0.25),
    "#ff0000",
  );
  await expectError(422, "unprocessable", get(""));
  await expectError(404, "not_found", get("&file=meta.json"));
});
