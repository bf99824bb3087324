// The guest's simulation fails every host call. These tests are for what lies outside it: the
// JavaScript host's handling of sinks, and its stores.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createSatchel, memoryStores } from "satchel-wasm";
import { diskStores } from "satchel-wasm/node";
import { Client, expect, expectError, until } from "../conformance/support/client.js";
import { filesIn, scratchFolder } from "../js/support/helpers.js";
import { startFor } from "./support/hosts.js";

const TEXT = "An axolotl.";
const WRITES = ["append", "create", "write", "finish", "remove"];

/** The store and its sinks, with `step` called before each write. */
function watched(store, step) {
  const get = (target, method) => {
    if (typeof target[method] !== "function") return target[method];
    if (!WRITES.includes(method)) return target[method].bind(target);
    return async (...values) => {
      step();
      const result = await target[method](...values);
      return method === "create" ? watched(result, step) : result;
    };
  };
  return new Proxy(store, { get });
}

const isStorageError = (error) => assert.equal(error.code, "storage");

/** Adds a file while write number `failing` fails. Tells whether there were that many. */
async function addWithFault(failing) {
  const folder = scratchFolder();
  const stores = diskStores(folder);
  let writes = 0;
  const step = () => {
    if (++writes === failing) throw new Error("The store is down.");
  };
  const [workspace, journal] = [stores.workspace, stores.journal].map((s) => watched(s, step));
  const satchel = createSatchel({ ...stores, workspace, journal, wake() {}, onError() {} });
  const { uploads } = satchel.session("s");
  const taken = await uploads.add(new File([TEXT], "a.txt"), { wait: false }).catch(isStorageError);
  if (taken) {
    const { extractedContent } = await until("it has run", async () => {
      await satchel.runDue().catch(isStorageError);
      const upload = await uploads.get(taken);
      return upload.status !== "processing" && upload;
    });
    assert.equal(extractedContent?.trim(), TEXT, `write ${failing}`);
  }
  await satchel.close();
  const left = filesIn(folder).filter((path) => !taken || path.includes("staging"));
  assert.deepEqual(
    left.filter((path) => /axolotl|a\.txt/.test(readFileSync(path))),
    [],
  );
  return writes >= failing;
}

test("whichever write fails on Node, a file is either ready or refused without a trace", async () => {
  let failing = 1;
  while (await addWithFault(failing)) failing++;
  assert.ok(failing > WRITES.length);
});

test("a caller is not kept waiting by a journal that can be read but is full", async (t) => {
  const stores = memoryStores();
  const satchel = createSatchel({ ...stores, wake() {} });
  t.after(() => satchel.close());
  const { uploads } = satchel.session("s");
  const queued = await uploads.add(new File([TEXT], "a.txt"), { wait: false });
  const full = t.mock.method(stores.journal, "append", () => Promise.reject(new Error("ENOSPC")));
  await assert.rejects(uploads.process(queued), { code: "storage" });
  full.mock.restore();
  const { status, attempts } = await uploads.process(queued);
  assert.deepEqual([status, attempts], ["ready", 1]);
});

test("while R2 is down each step is refused, and afterwards it can be repeated", async (t) => {
  const host = await startFor(t, "workerd");
  const session = new Client(host);
  const bytes = Buffer.from(TEXT);
  async function despiteOutage(status, send) {
    await host.call("set", { bucketDown: true });
    await expectError(500, "upload_storage_error", send());
    await host.call("set", { bucketDown: false });
    return expect(status, send());
  }

  const file = { filename: "a.txt", size: bytes.length };
  const parts = await despiteOutage(201, () => session.post("/upload-parts", file));
  const { uploadId } = parts;
  await despiteOutage(204, () => session.putPart(parts, 1, bytes));
  await despiteOutage(202, () => session.send("POST", `/upload-parts/${uploadId}/complete`));
  assert.equal((await session.settled(uploadId)).extractedContent.trim(), TEXT);
  assert.equal((await session.list()).length, 1);
  await despiteOutage(204, () => session.send("DELETE", `/uploads/${uploadId}?purge=true`));
  assert.deepEqual([await host.blobKeys(), await host.holds("axolotl", session)], [[], false]);
});

test("a fault that R2 calls transient never reaches the sender", async (t) => {
  const host = await startFor(t, "workerd");
  await host.call("set", { hiccups: 2 });
  assert.equal((await new Client(host).store("a.txt", TEXT)).status, "ready");
  assert.equal((await host.call("set", {})).hiccups, 0);
});
