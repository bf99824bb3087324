import assert from "node:assert/strict";
import { existsSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createSatchel, memoryStores } from "satchel-wasm";
import { diskStores, fileSource } from "satchel-wasm/node";
import { filesIn, run, scratchFolder } from "./support/helpers.js";

test("the memory stores keep the contract", async () => {
  assert.deepEqual(await createSatchel(memoryStores()).checkStores(), []);
});

test("the disk stores keep the contract, and their journal outlasts them", async () => {
  const folder = scratchFolder();
  const stores = diskStores(folder);
  assert.deepEqual(await createSatchel({ ...stores, wake() {} }).checkStores(), []);
  assert.deepEqual(filesIn(folder), [join(folder, "node.lock")]);
  const id = { sessionId: "t", name: "c" };
  await stores.journal.append(id, 0, { events: ["c"], replace: false, tag: "x", dueAt: 7 });
  stores.close();

  const { journal } = diskStores(folder);
  assert.deepEqual(await journal.due(10), [{ id, dueAt: 7 }]);
  assert.deepEqual(await journal.names("t", "x", "", 10), ["c"]);
});

test("a journal that compares and then writes fails the contract", async () => {
  const { journal: real, ...stores } = memoryStores();
  const journal = {
    read: (id) => real.read(id),
    names: (...page) => real.names(...page),
    due: (limit) => real.due(limit),
    async append(id, version, change) {
      if (real.read(id).version !== version) return false;
      await sleep(1);
      return real.append(id, real.read(id).version, change);
    },
  };
  const [failure] = await createSatchel({ ...stores, journal }).checkStores();
  assert.match(failure, /writes that won a version together, gave \d+ and not 0/);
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
