import { readdir, readFile, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { quietly } from "../awaitable.js";
import { encode } from "../bytes.js";
import { SatchelError } from "../errors.js";
import { applyChange, type Labels, LogIndex } from "../stores/log-index.js";
import type { DueLog, Journal, Log, LogChange, LogId } from "../stores/types.js";
import { syncFolder, unlessMissing, writeDurably } from "./files.js";

const FORMAT = 1;

/** A log's file. */
interface Stored extends Log, Labels {
  format: number;
}

/** Hex, since a file system may ignore case. */
const toFileName = (name: string) => Buffer.from(name).toString("hex");
const fromFileName = (name: string) => Buffer.from(name, "hex").toString();

/**
 * One JSON file for each log, under `logs/SESSION/`. A session is indexed in memory when it is
 * first asked about, and `due/` names the sessions that a start must look at.
 */
export class DiskJournal implements Journal {
  readonly #root: string;
  readonly #staging: string;
  readonly #index = new LogIndex();
  readonly #indexed = new Set<string>();
  readonly #lastStep = new Map<string, Promise<void>>();
  #hasReadDue = false;

  constructor(root: string, staging: string) {
    this.#root = root;
    this.#staging = staging;
  }

  async read(id: LogId): Promise<Log> {
    const { version = 0, events = [] } = (await this.#load(id)) ?? {};
    return { version, events };
  }

  append(id: LogId, version: number, change: LogChange): Promise<boolean> {
    return this.#inSession(id.sessionId, async () => {
      const before = await this.read(id);
      if (before.version !== version) return false;
      const log = applyChange(before, change);
      const marker = join(this.#root, "due", toFileName(id.sessionId));
      const wasDue = this.#index.hasDue(id.sessionId);
      if (log && change.dueAt !== undefined && !wasDue)
        await writeDurably(this.#staging, marker, new Uint8Array());
      await this.#store(
        id,
        log && { format: FORMAT, ...log, tag: change.tag, dueAt: change.dueAt },
      );
      this.#index.set(id, log && change);
      if (wasDue && !this.#index.hasDue(id.sessionId)) await rm(marker, { force: true });
      return true;
    });
  }

  names(
    sessionId: string,
    tag: string | undefined,
    after: string,
    limit: number,
  ): Promise<string[]> {
    return this.#inSession(sessionId, async () => this.#index.names(sessionId, tag, after, limit));
  }

  async due(limit: number): Promise<DueLog[]> {
    if (!this.#hasReadDue) {
      for (const sessionId of await namesIn(join(this.#root, "due")))
        await this.#inSession(sessionId, async () => {});
      this.#hasReadDue = true;
    }
    return this.#index.due(limit);
  }

  /** Runs the steps of one session one after another, once its logs are indexed. */
  #inSession<T>(sessionId: string, step: () => Promise<T>): Promise<T> {
    const running = Promise.resolve(this.#lastStep.get(sessionId)).then(async () => {
      if (!this.#indexed.has(sessionId)) {
        const names = await namesIn(this.#folderOf(sessionId));
        for (const name of names)
          this.#index.set({ sessionId, name }, await this.#load({ sessionId, name }));
        if (names.length > 0) this.#indexed.add(sessionId);
      }
      return step();
    });
    const last = quietly(() => running).then(() => {
      if (this.#lastStep.get(sessionId) === last) this.#lastStep.delete(sessionId);
    });
    this.#lastStep.set(sessionId, last);
    return running;
  }

  async #load(id: LogId): Promise<Stored | undefined> {
    const text = await unlessMissing(readFile(this.#fileOf(id), "utf8"));
    const stored: Stored | undefined = text === undefined ? undefined : JSON.parse(text);
    if (stored && stored.format > FORMAT)
      throw new SatchelError("storage", "The journal was written by a later version of Satchel.");
    return stored;
  }

  async #store(id: LogId, stored: Stored | undefined): Promise<void> {
    if (stored)
      return writeDurably(this.#staging, this.#fileOf(id), encode(JSON.stringify(stored)));
    const folder = this.#folderOf(id.sessionId);
    await rm(this.#fileOf(id), { force: true });
    await unlessMissing(syncFolder(folder));
    // Fails, as it should, while the session has other logs.
    await quietly(() => rmdir(folder));
  }

  #folderOf(sessionId: string): string {
    return join(this.#root, "logs", toFileName(sessionId));
  }

  #fileOf({ sessionId, name }: LogId): string {
    return join(this.#folderOf(sessionId), toFileName(name));
  }
}

async function namesIn(folder: string): Promise<string[]> {
  const files = (await unlessMissing(readdir(folder))) ?? [];
  return files.filter((name) => /^([0-9a-f]{2})+$/.test(name)).map(fromFileName);
}
