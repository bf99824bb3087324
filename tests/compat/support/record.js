// Brings uploads into every state on a real host, and saves what it has stored.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client, expect } from "../../conformance/support/client.js";
import { onePage } from "../../hold/support/hostile.js";
import { start } from "../../hold/support/hosts.js";
import { zip } from "../../hold/support/zip.js";
import { HALF_SENT, halfSentBytes, hashesOf, LIMITS, SESSION, sendKeyed } from "./scene.js";
import { DATA, STORES } from "./stores.js";

async function settledUploads(session) {
  const uploads = {
    ready: await session.upload("report.pdf", onePage()),
    archive: await session.upload(
      "bundle.zip",
      zip({ "a.csv": "a,b\n1,2\n", "b.pdf": "%PDF-1.7" }),
    ),
    failed: await session.upload("cut.pdf", "%PDF-1.7\n"),
    used: await session.upload("Přehled.txt", "Used in a message."),
    stored: await session.store("stored.txt", "In the blob store."),
    deleted: await session.upload("deleted.txt", "Gone."),
    keyed: await sendKeyed(session),
  };
  const used = { uploadIds: [uploads.used.uploadId], messageId: "m1" };
  await expect(204, session.post("/uploads/used", used));
  await expect(204, session.send("DELETE", `/uploads/${uploads.deleted.uploadId}`));
  for (const [state, { uploadId }] of Object.entries(uploads)) {
    const upload = await session.get(uploadId);
    uploads[state] = { upload, hashes: await hashesOf(session, upload) };
  }
  return uploads;
}

async function halfSentUpload(session) {
  const bytes = halfSentBytes();
  const parts = await session.beginParts("half.bin", bytes, { partSize: HALF_SENT.partSize });
  await expect(204, session.putPart(parts, 2, bytes));
  return parts.uploadId;
}

/** Writes the fixture of the host `name`: its stores, and `expected.json`. */
export async function record(name, folder) {
  const store = STORES[name];
  const host = await start[name]({ limits: LIMITS, flags: store.flags });
  try {
    const session = new Client(host, SESSION);
    const settled = await settledUploads(session);
    const halfSent = await halfSentUpload(session);
    const bytes = onePage();
    const reference = await store.storeDocument(host, bytes, "document.pdf");
    await store.pause(host);
    const queued = { text: "Still to be run." };
    queued.uploadId = await session.queue("queued.txt", queued.text);
    assert.ok(!(await session.get(queued.uploadId)).attempts, "The queued upload has started.");

    const document = { reference, base64: bytes.toString("base64") };
    const files = {
      "expected.json": { settled, halfSent, queued, document },
      ...(await store.save(host)),
    };
    mkdirSync(folder, { recursive: true });
    for (const [file, content] of Object.entries(files)) {
      const text = typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`;
      writeFileSync(join(folder, file), host.data ? text.replaceAll(host.data, DATA) : text);
    }
  } finally {
    await host.stop();
  }
}
