import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** A folder for generated sources, from which this workspace's packages can be imported. */
export function sourceFolder(context) {
  const cache = fileURLToPath(new URL("node_modules/.cache", import.meta.url));
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, "sources-"));
  context.after(() => rmSync(folder, { recursive: true }));
  return folder;
}
