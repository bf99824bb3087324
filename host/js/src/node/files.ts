// Durable writes, which the disk stores share.
import { type FileHandle, mkdir, open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Sink } from "../stores/types.js";

export async function unlessMissing<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR" || code === "ENAMETOOLONG") return undefined;
    throw error;
  }
}

/** Makes a folder's list of names durable. Windows cannot, and does not need to. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}

/** A file that is written in the staging folder, and moved into place when it is whole. */
export class StagedFile implements Sink {
  readonly #path: string;
  readonly #file: FileHandle;
  readonly #target: () => Promise<string> | string;

  private constructor(path: string, file: FileHandle, target: () => Promise<string> | string) {
    this.#path = path;
    this.#file = file;
    this.#target = target;
  }

  /** `target` is asked at the last moment, so that it can check the way there. */
  static async create(
    staging: string,
    target: () => Promise<string> | string,
  ): Promise<StagedFile> {
    const path = join(staging, crypto.randomUUID());
    return new StagedFile(path, await open(path, "wx"), target);
  }

  write(bytes: Uint8Array): Promise<void> {
    return this.#file.writeFile(bytes);
  }

  async finish(): Promise<void> {
    await this.#file.datasync();
    await this.#file.close();
    const target = await this.#target();
    let folder = dirname(target);
    const firstMade = await mkdir(folder, { recursive: true });
    await rename(this.#path, target);
    await syncFolder(folder);
    while (firstMade !== undefined && folder.length >= firstMade.length) {
      folder = dirname(folder);
      await syncFolder(folder);
    }
  }

  async abort(): Promise<void> {
    await this.#file.close();
    await rm(this.#path, { force: true });
  }
}

export async function writeDurably(
  staging: string,
  target: string,
  bytes: Uint8Array,
): Promise<void> {
  const file = await StagedFile.create(staging, () => target);
  try {
    await file.write(bytes);
    await file.finish();
  } catch (error) {
    await file.abort();
    throw error;
  }
}
