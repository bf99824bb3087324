// For each host: how its stores become text files, and how a host is started on those again.
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import sqlite from "node-sqlite3-wasm";
import { createSatchel, memoryStores } from "satchel-wasm";
import { diskStores } from "satchel-wasm/node";
import { Client, expect, until } from "../../conformance/support/client.js";
import { start } from "../../hold/support/hosts.js";
import { asText, sqlDump } from "../../hold/support/sql-dump.js";
import { tar } from "../../js/support/fixtures.js";
import { filesIn, scratchFolder } from "../../js/support/helpers.js";
import { HALF_SENT, LIMITS, SESSION } from "./scene.js";

export const FIXTURES = join(import.meta.dirname, "../stored");
/** Stands for the path of the data folder. */
export const DATA = "{data}";

/** Each file as its text, or else as `{ base64 }`. */
function saveFiles(data) {
  const paths = filesIn(data).filter((path) => !/\.(lock|sqlite[-\w]*)$/.test(path));
  const saved = (bytes) => asText(bytes) ?? { base64: bytes.toString("base64") };
  return Object.fromEntries(paths.map((path) => [relative(data, path), saved(readFileSync(path))]));
}

function restoreFiles(data, read) {
  for (const [path, content] of Object.entries(JSON.parse(read("files.json")))) {
    mkdirSync(dirname(join(data, path)), { recursive: true });
    writeFileSync(
      join(data, path),
      content.base64 ? Buffer.from(content.base64, "base64") : content,
    );
  }
}

function withJournal(data, work) {
  const database = new sqlite.Database(join(data, "journal.sqlite"));
  try {
    // This build of SQLite reads a write-ahead log only so.
    database.exec("PRAGMA locking_mode = EXCLUSIVE");
    return work(database);
  } finally {
    database.close();
  }
}

/** No route stores a document, so the library does it, in the host's `sessions/`. */
async function inLibrary({ data }, work) {
  const beside = scratchFolder();
  symlinkSync(join(data, "sessions"), join(beside, "sessions"));
  const { workspace, close } = diskStores(beside);
  const satchel = createSatchel({ ...memoryStores(), workspace, close });
  return work(satchel.session(SESSION)).finally(satchel.close);
}

const onDisk = {
  storeDocument: (host, bytes, filename) =>
    inLibrary(host, (session) => session.documents.store(bytes, { filename })),
  forModel: (host, ...values) => inLibrary(host, (session) => session.forModel(...values)),
  callTool: (host, ...values) => inLibrary(host, (session) => session.tools.call(...values)),
};

const serve = {
  ...onDisk,
  flags: ["--concurrency", "1"],

  /** Gives the only worker a long run, in a session that is not saved. */
  async pause(host) {
    const members = Array.from({ length: 2000 }, (_, index) => [`${index}.txt`, "A member."]);
    const busy = new Client(host, "busy");
    const uploadId = await busy.queue("slow.tar", tar(Object.fromEntries(members)));
    await until("the run has begun", async () => (await busy.get(uploadId)).attempts);
  },

  async save(host) {
    await host.stop();
    for (const name of ["busy", ".staging"])
      rmSync(join(host.data, "sessions", name), { recursive: true, force: true });
    const journal = withJournal(host.data, (database) => {
      for (const table of ["logs", "events"])
        database.exec(`DELETE FROM ${table} WHERE session = 'busy'`);
      const pragma = (name) => `PRAGMA ${name} = ${database.get(`PRAGMA ${name}`)[name]};\n`;
      return pragma("page_size") + pragma("user_version") + sqlDump((sql) => database.all(sql));
    });
    return { "files.json": saveFiles(host.data), "journal.sql": journal };
  },

  open(data, read) {
    restoreFiles(data, read);
    withJournal(data, (database) => database.exec(read("journal.sql")));
    return start.serve({ data, limits: LIMITS });
  },
};

const node = {
  ...onDisk,

  async pause(host) {
    await host.stop();
    host.flags.push("--paused");
    await host.start();
  },

  async save(host) {
    await host.stop();
    return { "files.json": saveFiles(host.data) };
  },

  open(data, read) {
    restoreFiles(data, read);
    return start.node({ data, limits: LIMITS });
  },
};

const inObject = (host, ...call) => host.call("object", SESSION, ...call);

const workerd = {
  storeDocument: (host, bytes, filename) =>
    inObject(host, "storeDocument", SESSION, bytes.toString("base64"), filename),
  forModel: (host, ...values) => inObject(host, "forModel", SESSION, ...values),
  callTool: (host, ...values) => inObject(host, "callTool", SESSION, ...values),
  pause: (host) => host.call("set", { paused: true }),

  async save(host) {
    const [sql, blobs] = [await inObject(host, "dump"), {}];
    for (const key of await host.blobKeys()) blobs[key] = await host.call("blob", key);
    const last = (pattern) => [...sql.matchAll(pattern)].at(-1)[1];
    const key = last(/"held","refs":\["(.*?)"/g);
    const parts = { key, token: last(/"token":"(.*?)"/g), receipt: last(/"receipt":"(.*?)"/g) };
    return { "object.sql": sql, "bucket.json": { blobs, parts } };
  },

  /** R2 picks the names of a multipart upload and its parts, so the dump is given the new ones. */
  async open(_, read) {
    const host = await start.workerd({ limits: LIMITS });
    const { blobs, parts } = JSON.parse(read("bucket.json"));
    for (const [key, body] of Object.entries(blobs))
      await expect(200, fetch(`${host.url}/bucket/${key}`, { method: "PUT", body }));
    const { token, receipt } = await host.call("beginParts", parts.key, 2, HALF_SENT.lastPart);
    const sql = read("object.sql")
      .replaceAll(parts.token, token)
      .replaceAll(parts.receipt, receipt);
    await inObject(host, "restore", sql);
    return host;
  },
};

export const STORES = { serve, node, workerd };
