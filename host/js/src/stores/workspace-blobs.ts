import { quietly } from "../awaitable.js";
import { UploadSource } from "../source.js";
import { foreignBlob, joinInside } from "./paths.js";
import { copyTo } from "./sinks.js";
import type { BlobStore, Owner, Sink, Workspace } from "./types.js";

/** Blobs as the files of a workspace of their own. A ref is the session's id, `/` and a path. */
export class WorkspaceBlobs implements BlobStore {
  readonly #files: Workspace;

  constructor(files: Workspace) {
    this.#files = files;
  }

  newRef({ sessionId }: Owner): string {
    return `${sessionId}/${crypto.randomUUID()}`;
  }

  open(owner: Owner, ref: string) {
    return this.#files.open(owner.sessionId, pathOf(owner, ref));
  }

  create(owner: Owner, ref: string) {
    return this.#files.create(owner.sessionId, pathOf(owner, ref));
  }

  async release(owner: Owner, refs: string[]): Promise<void> {
    for (const ref of refs) {
      const path = pathOf(owner, ref);
      // A ref that names a folder names no blob, and must not take other blobs with it.
      const inside = await this.#files.list(owner.sessionId, path);
      if (inside.length === 0) await this.#files.remove(owner.sessionId, path);
    }
  }

  beginParts(owner: Owner, ref: string): string {
    pathOf(owner, ref);
    return crypto.randomUUID();
  }

  async createPart(
    owner: Owner,
    ref: string,
    token: string,
    number: number,
  ): Promise<Sink<string>> {
    const sink = await this.#files.create(
      owner.sessionId,
      `${partsOf(owner, ref, token)}/${number}`,
    );
    const finish = async () => {
      await sink.finish();
      return String(number);
    };
    return { write: (bytes) => sink.write(bytes), abort: () => sink.abort(), finish };
  }

  async completeParts(owner: Owner, ref: string, token: string, receipts: string[]): Promise<void> {
    const parts = partsOf(owner, ref, token);
    const sink = await this.create(owner, ref);
    try {
      for (const receipt of receipts) {
        const part = await this.#files.open(owner.sessionId, joinInside(parts, receipt));
        await copyTo(sink, UploadSource.from(part).stream());
      }
      await sink.finish();
    } catch (error) {
      await quietly(() => sink.abort());
      throw error;
    }
    await this.#files.remove(owner.sessionId, parts);
  }

  abortParts(owner: Owner, ref: string, token: string) {
    return this.#files.remove(owner.sessionId, partsOf(owner, ref, token));
  }
}

function pathOf({ sessionId }: Owner, ref: string): string {
  const path = ref.startsWith(`${sessionId}/`) && joinInside("", ref.slice(sessionId.length + 1));
  if (path && !path.startsWith(".")) return path;
  throw foreignBlob(sessionId);
}

/** Parts lie under a name that no ref can have. */
function partsOf(owner: Owner, ref: string, token: string): string {
  pathOf(owner, ref);
  return joinInside("", `.parts-${token}`);
}
