import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";

const BINARYEN = createRequire(import.meta.url).resolve("binaryen/package.json");
const WORKER = new URL("asyncify-worker.js", import.meta.url);
const CACHE = fileURLToPath(new URL("../node_modules/.cache/asyncify", import.meta.url));

/**
 * Lets a core module suspend in `imports`. It is slow, so the last result for `name` is kept.
 * @param {string} name
 * @param {Uint8Array} core
 * @param {string[]} imports
 */
export async function asyncify(name, core, imports) {
  const hash = createHash("sha256");
  for (const input of [await readFile(BINARYEN), await readFile(WORKER), imports.join(), core])
    hash.update(input);
  const folder = join(CACHE, name);
  const cached = join(folder, hash.digest("hex"));
  if (!existsSync(cached)) {
    const [rewritten] = await once(
      new Worker(WORKER, { workerData: { core, imports } }),
      "message",
    );
    await rm(folder, { recursive: true, force: true });
    await mkdir(folder, { recursive: true });
    await writeFile(`${cached}.new`, rewritten);
    await rename(`${cached}.new`, cached);
  }
  return readFile(cached);
}
