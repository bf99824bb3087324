import assert from "node:assert/strict";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createSatchel, memoryStores } from "satchel-wasm";
import { diskStores, fileSource } from "satchel-wasm/node";
import { run, scratchFolder } from "./support/helpers.js";
import { storeContract } from "./support/store-contract.js";

test("the memory stores keep the contract", async () => {
  assert.deepEqual(await storeContract(memoryStores()), []);
});

test("the disk stores keep the contract, and their journal outlasts them", async () => {
  const folder = scratchFolder();
  const stores = diskStores(folder);
  assert.deepEqual(await storeContract(stores), []);
  assert.deepEqual(readdirSync(join(folder, "staging")), []);
  stores.close();

  const { journal } = diskStores(folder);
  assert.deepEqual(await journal.due(10), [{ id: { sessionId: "t", name: "c" }, dueAt: 7 }]);
  assert.deepEqual(await journal.names("s", "x", "", 10), ["a", "b"]);
});

test("a data folder has one owner, until that dies", async () => {
  const folder = scratchFolder();
  const script = `import { diskStores } from "satchel-wasm/node"; diskStores(process.argv[1]);`;
  const openElsewhere = () =>
    run(process.execPath, ["--input-type=module", "-e", script, folder], {
      cwd: import.meta.dirname,
    });
  await openElsewhere();
  diskStores(folder);
  assert.throws(() => diskStores(folder), { code: "conflict" });
  await assert.rejects(openElsewhere(), /in use by process/);
});

test("no path leaves a session, by name or by link", async () => {
  const [folder, outside] = [scratchFolder(), scratchFolder()];
  writeFileSync(join(outside, "secret"), "secret");
  mkdirSync(join(folder, "sessions/s"), { recursive: true });
  symlinkSync(outside, join(folder, "sessions/s/folder"));
  symlinkSync(join(outside, "secret"), join(folder, "sessions/s/file"));
  const satchel = createSatchel(diskStores(folder));
  const { files } = satchel.session("s");

  for (const path of [
    "../t/x",
    join(outside, "secret"),
    "a/../../x",
    "..\\x",
    "file",
    "folder/secret",
  ]) {
    await assert.rejects(files.open(path), { code: "forbidden" }, path);
  }
  await assert.rejects(files.write("folder/new", "x"), { code: "forbidden" });
  await assert.rejects(files.list("folder"), { code: "forbidden" });
  await assert.rejects(files.remove("folder/secret"), { code: "forbidden" });
  await files.remove("folder");
  assert.ok(existsSync(join(outside, "secret")));
  assert.throws(() => satchel.session("../s"), { code: "invalid-argument" });
});

test("a file that is swapped while it is read fails the read", async () => {
  const [path, other] = ["a", "b"].map((name) => join(scratchFolder(), name));
  writeFileSync(path, "first");
  writeFileSync(other, "other");
  const source = await fileSource(path);
  assert.equal(await source.text(), "first");
  renameSync(other, path);
  await assert.rejects(source.bytes(), { code: "storage" });
});
