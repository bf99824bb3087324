import { readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { toSatchelError } from "../errors.js";
import type { RangeSource } from "../source.js";
import { fileSource } from "./file-source.js";

/** Lists a folder's files at once, hidden ones aside, and returns what opens them by their paths. */
export function listFolder(folder: string): () => Promise<Record<string, RangeSource>> {
  try {
    const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
      .map((path) => path.split(sep))
      .filter((names) => !names.some((name) => name.startsWith(".")))
      .map((names) => names.join("/"))
      .filter((path) => statSync(join(folder, path)).isFile());
    const open = async (path: string) => [path, await fileSource(join(folder, path))];
    return async () => Object.fromEntries(await Promise.all(paths.sort().map(open)));
  } catch (error) {
    throw toSatchelError(error, "invalid-argument");
  }
}
