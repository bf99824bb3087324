import { execFile } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

const scratchFolders = [];
process.on("exit", () => {
  for (const folder of scratchFolders) rmSync(folder, { recursive: true, force: true });
});

/** An empty folder outside the checkout, which goes when the process ends. */
export function scratchFolder() {
  scratchFolders.push(mkdtempSync(join(tmpdir(), "satchel-")));
  return scratchFolders.at(-1);
}

/** The paths of all files in a folder and below it, sorted. */
export function filesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  return files.map((entry) => join(entry.parentPath, entry.name)).sort();
}

/** Calls `work` for each item, on `width` of them at a time. */
export async function inParallel(width, items, work) {
  const queue = items[Symbol.iterator]();
  const worker = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: width }, worker));
}

/** Runs a program, and returns what it printed. */
export async function run(program, args, { env, ...options } = {}) {
  // A test runner inside a test would otherwise report to this one's parent, and always exit with 0.
  const { NODE_TEST_CONTEXT: _, ...inherited } = process.env;
  try {
    return (
      await promisify(execFile)(program, args, {
        env: { ...inherited, ...env },
        maxBuffer: 1 << 28,
        ...options,
      })
    ).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

/** The path of the first of these programs that is on the `PATH`, if any is. */
export function findProgram(...names) {
  for (const folder of process.env.PATH.split(delimiter)) {
    for (const name of names) {
      try {
        accessSync(join(folder, name), constants.X_OK);
        return join(folder, name);
      } catch {}
    }
  }
}

/** Polls until `check` gives something, and returns that. */
export async function until(check) {
  for (let tries = 0; tries < 6000; tries++) {
    const found = await check();
    if (found) return found;
    await sleep(50);
  }
  throw new Error(`Gave up waiting for ${check}`);
}

/** A promise with its `resolve`. */
export function latch() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(opened, { open });
}

/** Serves a `node:http` handler on a free local port. */
export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

/** A source that answers each read in a later turn of the event loop. */
export function slowSource(bytes, name) {
  return {
    name,
    size: bytes.length,
    range: (offset, length) => sleep(1, bytes.subarray(offset, offset + length)),
  };
}

export function form(bytes, filename) {
  const body = new FormData();
  body.append("file", new Blob([bytes]), filename);
  return { method: "POST", body };
}

export const json = (value) => ({
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify(value),
});
