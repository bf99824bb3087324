// Every release's stored data must open whole. Never edit a fixture to make this pass.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client, expect } from "../conformance/support/client.js";
import { scratchFolder } from "../js/support/helpers.js";
import { halfSentBytes, hashesOf, SESSION, sendKeyed } from "./support/scene.js";
import { DATA, FIXTURES, STORES } from "./support/stores.js";

/** `actual` without the fields that a later version has added to `expected`. */
function known(actual, expected) {
  if (Array.isArray(actual)) return actual.map((item, index) => known(item, expected?.[index]));
  if (!(actual instanceof Object && expected instanceof Object)) return actual;
  return Object.fromEntries(
    Object.keys(expected).map((key) => [key, known(actual[key], expected[key])]),
  );
}

const CHECKS = {
  async "settled uploads have the same records and bytes"({ session, settled }) {
    for (const { upload, hashes } of Object.values(settled)) {
      assert.deepEqual(known(await session.get(upload.uploadId), upload), upload);
      assert.deepEqual(await hashesOf(session, upload), hashes);
    }
  },

  async "the queued upload is run"({ session, queued }) {
    assert.equal((await session.settled(queued.uploadId)).extractedContent.trim(), queued.text);
  },

  async "the half-sent upload goes on"({ session, halfSent }) {
    const { received } = await expect(200, session.send("GET", `/upload-parts/${halfSent}`));
    assert.deepEqual(received, [2]);
    assert.equal((await session.finishParts(halfSent, halfSentBytes())).status, "ready");
    assert.ok(halfSentBytes().equals(await session.download(halfSent, "half.bin")));
  },

  async "the used upload is not pending, and cannot be deleted"({ session, settled }) {
    const pending = (await session.list("?pending=true")).map(({ uploadId }) => uploadId);
    const isPending = ({ upload }) => pending.includes(upload.uploadId);
    assert.deepEqual([settled.ready, settled.used].map(isPending), [true, false]);
    await expect(409, session.send("DELETE", `/uploads/${settled.used.upload.uploadId}`));
  },

  async "the idempotency key still holds"({ session, settled }) {
    assert.equal((await sendKeyed(session)).uploadId, settled.keyed.upload.uploadId);
  },

  async "the document's reference resolves"({ store, host, document }) {
    const history = [{ role: "user", content: [document.reference] }];
    const [{ content }] = await store.forModel(host, history, { provider: "anthropic" });
    assert.equal(content.find(({ type }) => type === "document").source.data, document.base64);
  },

  async "the tools read an upload, and it has blocks"({ store, host, session, settled }) {
    const { uploadId: upload, extractedContent } = settled.ready.upload;
    const { items } = await expect(200, session.send("GET", `/blocks/${upload}`));
    const [query] = items[0].text.split("\n");
    const read = await store.callTool(host, "read_upload", { upload });
    assert.ok(read.text.includes(extractedContent), read.text);
    assert.match(
      (await store.callTool(host, "search_upload", { upload, query })).text,
      /\n- .*line \d+: /,
    );
  },

  async "deleting the session takes its blobs too"({ host, session }) {
    await expect(204, session.send("DELETE", ""));
    assert.equal(await host.holds("In the blob store", session), false);
    assert.deepEqual((await host.blobKeys?.()) ?? [], []);
  },
};

for (const version of readdirSync(FIXTURES)) {
  for (const name of readdirSync(join(FIXTURES, version))) {
    test(`what ${version} stored on ${name} opens whole`, async (t) => {
      const [store, data] = [STORES[name], realpathSync(scratchFolder())];
      const read = (file) =>
        readFileSync(join(FIXTURES, version, name, file), "utf8").replaceAll(DATA, data);
      const host = await store.open(data, read);
      t.after(() => host.stop());
      const scene = {
        ...JSON.parse(read("expected.json")),
        store,
        host,
        session: new Client(host, SESSION),
      };
      for (const [title, check] of Object.entries(CHECKS)) await t.test(title, () => check(scene));
    });
  }
}
