import { lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { SatchelError } from "../errors.js";
import type { RangeSource } from "../source.js";
import { noSuchFile } from "../stores/paths.js";
import type { Entry, Sink, Workspace } from "../stores/types.js";
import { diskSource } from "./file-source.js";
import { StagedFile, unlessMissing } from "./files.js";
import { SessionFolders } from "./session-folders.js";

/** One folder for each session. The agent may put links there, so none is ever followed. */
export class DiskWorkspace implements Workspace {
  readonly #root: string;
  readonly #staging: string;
  readonly #folders: SessionFolders;

  constructor(root: string, staging: string) {
    this.#root = root;
    this.#staging = staging;
    this.#folders = new SessionFolders(root);
  }

  async open(sessionId: string, path: string): Promise<RangeSource> {
    const file = await this.#reach(sessionId, path);
    const stats = await unlessMissing(lstat(file));
    if (stats?.isSymbolicLink()) throw throughLink(path);
    if (!stats?.isFile()) throw noSuchFile(path);
    return diskSource(file, stats);
  }

  async create(sessionId: string, path: string): Promise<Sink> {
    await this.#reach(sessionId, path);
    return StagedFile.create(this.#staging, () => this.#reach(sessionId, path));
  }

  async list(sessionId: string, path: string): Promise<Entry[]> {
    const folder = await this.#reach(sessionId, `${path}/`);
    const entries: Entry[] = [];
    for (const name of (await unlessMissing(readdir(folder))) ?? []) {
      const stats = await unlessMissing(lstat(join(folder, name)));
      if (stats?.isDirectory()) entries.push({ name, isFolder: true, size: 0 });
      else if (stats?.isFile()) entries.push({ name, isFolder: false, size: stats.size });
    }
    return entries;
  }

  async remove(sessionId: string, path: string): Promise<void> {
    await unlessMissing(rm(await this.#reach(sessionId, path), { recursive: true, force: true }));
  }

  sessionPath(sessionId: string): string {
    return join(this.#root, this.#folders.nameOf(sessionId));
  }

  /** The full path, once no folder on the way to its last segment is a link. */
  async #reach(sessionId: string, path: string): Promise<string> {
    let reached = this.sessionPath(sessionId);
    for (const segment of path.split("/")) {
      if ((await unlessMissing(lstat(reached)))?.isSymbolicLink()) throw throughLink(path);
      reached = join(reached, segment);
    }
    return reached;
  }
}

function throughLink(path: string): SatchelError {
  return new SatchelError(
    "forbidden",
    `The path ${JSON.stringify(path)} leads through a symbolic link.`,
  );
}
