import { closeSync, constants, fstatSync, openSync, readSync, type Stats } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { SatchelError, throwAsStorage } from "../errors.js";
import { type RangeSource, UploadSource } from "../source.js";
import { noSuchFile } from "../stores/paths.js";
import { unlessMissing } from "./files.js";

/**
 * Opens a file on disk, with its name and `localPath`. It holds nothing open, so it needs no
 * closing.
 */
export async function fileSource(path: string | URL): Promise<UploadSource> {
  const localPath = resolve(path instanceof URL ? fileURLToPath(path) : path);
  const stats = await unlessMissing(stat(localPath)).catch(throwAsStorage);
  if (!stats?.isFile()) throw noSuchFile(localPath);
  return UploadSource.from({ ...diskSource(localPath, stats), name: basename(localPath) });
}

/** Reads the very file that `found` describes, and fails if another has taken its place. */
export function diskSource(localPath: string, found: Stats): RangeSource {
  function range(offset: number, length: number): Uint8Array {
    // Opening a pipe that was put here would otherwise never return.
    const file = openSync(localPath, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const { dev, ino, birthtimeMs } = fstatSync(file);
      if (dev !== found.dev || ino !== found.ino || birthtimeMs !== found.birthtimeMs) {
        throw new SatchelError("storage", "The file was replaced while it was being read.");
      }
      const bytes = new Uint8Array(length);
      let filled = 0;
      for (let count = -1; count !== 0 && filled < length; filled += count) {
        count = readSync(file, bytes, filled, length - filled, offset + filled);
      }
      return bytes.subarray(0, filled);
    } finally {
      closeSync(file);
    }
  }
  return { size: found.size, localPath, synchronous: true, range };
}
