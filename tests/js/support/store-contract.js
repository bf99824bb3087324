// What every set of stores must do. It imports nothing, so that it also runs inside workerd.

const MIB = 1 << 20;

function pattern(length, start = 0) {
  const bytes = new Uint8Array(length);
  for (let index = 0; index < length; index++) bytes[index] = (start + index) % 251;
  return bytes;
}

async function put(pending, ...pieces) {
  const sink = await pending;
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += MIB) await sink.write(piece.slice(at, at + MIB));
  }
  return sink.finish();
}

async function codeOf(work) {
  try {
    await work();
  } catch (error) {
    return error.code ?? String(error);
  }
}

/** Whether a range of a source that was written from `pattern` reads back. */
async function matches(source, offset, length) {
  const bytes = await source.range(offset, length);
  return bytes.length === length && bytes.every((byte, index) => byte === (offset + index) % 251);
}

async function checkWorkspace(workspace, expect) {
  const names = async (path) =>
    (await workspace.list("s", path))
      .map(({ name, isFolder }) => name + (isFolder ? "/" : ""))
      .sort();
  await put(workspace.create("s", "a/big"), pattern(700_001), pattern(900_000, 700_001));
  const big = await workspace.open("s", "a/big");
  expect("size", big.size, 1_600_001);
  expect("range across pieces", await matches(big, 200_000, MIB), true);
  expect("last byte", await matches(big, 1_600_000, 1), true);

  for (const path of ["a/b/c", "a/b/d", "a.txt", "a0", "a/b.txt", "a/%_é😀"])
    await put(workspace.create("s", path));
  expect("root", await names(""), ["a.txt", "a/", "a0"]);
  expect("folder", await names("a"), ["%_é😀", "b.txt", "b/", "big"]);
  expect("missing folder", await names("none"), []);
  expect("a folder is no file", await codeOf(() => workspace.open("s", "a")), "not-found");
  expect("another session", await codeOf(() => workspace.open("t", "a0")), "not-found");

  const unfinished = await workspace.create("s", "a/big");
  await unfinished.write(pattern(MIB));
  expect("kept until finish", (await workspace.open("s", "a/big")).size, 1_600_001);
  await unfinished.abort();
  await put(workspace.create("s", "a/big"), pattern(3));
  expect("replaced", (await workspace.open("s", "a/big")).size, 3);

  await workspace.remove("s", "a");
  await workspace.remove("s", "none/at/all");
  expect("tree removed, neighbours kept", await names(""), ["a.txt", "a0"]);
  await workspace.remove("s", "");
  expect("all removed", await names(""), []);
}

async function checkJournal(journal, expect) {
  const id = (name, sessionId = "s") => ({ sessionId, name });
  const change = (events, more) => ({ events, replace: false, tag: "x", ...more });
  expect("no log", await journal.read(id("a")), { version: 0, events: [] });
  const race = await Promise.all(
    [1, 2].map((n) => journal.append(id("a"), 0, change([`${n}`], { dueAt: 2 ** 48 }))),
  );
  expect("one of two wins", race, [true, false]);
  await journal.append(id("B"), 0, change(["b"], { tag: "y", dueAt: 5 }));
  await journal.append(id("b"), 0, change(["b"]));
  await journal.append(id("c", "t"), 0, change(["c"], { dueAt: 7 }));
  expect("names", await journal.names("s", undefined, "", 10), ["B", "a", "b"]);
  expect("a page", await journal.names("s", undefined, "B", 1), ["a"]);
  expect("by tag", await journal.names("s", "x", "", 10), ["a", "b"]);
  expect(
    "due",
    (await journal.due(10)).map(({ id, dueAt }) => [id.name, dueAt]),
    [
      ["B", 5],
      ["c", 7],
      ["a", 2 ** 48],
    ],
  );

  await journal.append(id("a"), 1, change([], { tag: "y" }));
  await journal.append(id("a"), 2, change(["2", "3"], { tag: "y" }));
  expect("appended", await journal.read(id("a")), { version: 3, events: ["1", "2", "3"] });
  expect("tagged anew", await journal.names("s", "y", "", 10), ["B", "a"]);
  await journal.append(id("a"), 3, change(["4"], { replace: true }));
  expect("replaced", await journal.read(id("a")), { version: 4, events: ["4"] });
  await journal.append(id("B"), 1, change([], { replace: true }));
  expect("removed", await journal.read(id("B")), { version: 0, events: [] });
  expect(
    "still due",
    (await journal.due(10)).map(({ id }) => id.name),
    ["c"],
  );
}

async function checkBlobs(blobs, expect) {
  const owner = { sessionId: "s", uploadId: "u" };
  for (const [size, length] of [
    [0, 0],
    [3 * MIB, 3 * MIB],
    [9, undefined],
    [6 * MIB, undefined],
  ]) {
    const ref = await blobs.newRef(owner);
    await put(blobs.create(owner, ref, length), pattern(size));
    const blob = await blobs.open(owner, ref);
    expect(
      `blob of ${size}`,
      [blob.size, size === 0 || (await matches(blob, size - 5, 5))],
      [size, true],
    );
    expect(
      "a stranger",
      await codeOf(() => blobs.open({ ...owner, sessionId: "s2" }, ref)),
      "forbidden",
    );
    expect("a way out", await codeOf(() => blobs.open(owner, `${ref}/../../t/x`)), "forbidden");
    await blobs.release(owner, [ref, ref]);
    expect("released", await codeOf(() => blobs.open(owner, ref)), "not-found");
  }

  const ref = await blobs.newRef(owner);
  const unfinished = await blobs.create(owner, ref, 8);
  for (const piece of [pattern(4), pattern(4)]) await unfinished.write(piece);
  await unfinished.abort();
  expect("aborted", await codeOf(() => blobs.open(owner, ref)), "not-found");

  const token = await blobs.beginParts(owner, ref);
  const part = (number, bytes) =>
    put(blobs.createPart(owner, ref, token, number, bytes.length), bytes);
  await part(2, new Uint8Array(7));
  const last = await part(2, pattern(7, 5 * MIB));
  await blobs.completeParts(owner, ref, token, [await part(1, pattern(5 * MIB)), last]);
  expect("joined", await matches(await blobs.open(owner, ref), 5 * MIB - 7, 14), true);
  expect("abort after the end", await codeOf(() => blobs.abortParts(owner, ref, token)), undefined);
}

/** Returns the checks that failed. */
export async function storeContract({ workspace, journal, blobs }) {
  const failures = [];
  const expect = (check, actual, expected) => {
    if (JSON.stringify(actual) !== JSON.stringify(expected))
      failures.push({ check, actual, expected });
  };
  await checkWorkspace(workspace, expect);
  await checkJournal(journal, expect);
  await checkBlobs(blobs, expect);
  return failures;
}
