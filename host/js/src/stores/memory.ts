import { Pieces } from "../bytes.js";
import { SatchelError } from "../errors.js";
import { applyChange, keyOf, LogIndex } from "./log-index.js";
import { entryOf, noSuchFile, prefixOf } from "./paths.js";
import type {
  BlobStore,
  Entry,
  Journal,
  Log,
  LogChange,
  LogId,
  Sink,
  Stores,
  Workspace,
} from "./types.js";
import { WorkspaceBlobs } from "./workspace-blobs.js";

/**
 * Returns stores that keep everything in memory, and so last only as long as the process. A blob's
 * ref starts with its session's id and `/`.
 */
export function memoryStores(): Stores & { blobs: BlobStore } {
  const blobs = new WorkspaceBlobs(new MemoryWorkspace());
  return { workspace: new MemoryWorkspace(), journal: new MemoryJournal(), blobs };
}

/** Never returns a promise. */
export class MemoryWorkspace implements Workspace {
  readonly #sessions = new Map<string, Map<string, Pieces>>();
  readonly #maxBytes: number;
  #heldBytes = 0;

  constructor(maxBytes = Number.POSITIVE_INFINITY) {
    this.#maxBytes = maxBytes;
  }

  open(sessionId: string, path: string): Pieces {
    const file = this.#sessions.get(sessionId)?.get(path);
    if (!file) throw noSuchFile(path);
    return file;
  }

  create(sessionId: string, path: string): Sink {
    const file = new Pieces();
    return {
      write: (bytes) => {
        this.#hold(bytes.length);
        file.push(bytes);
      },
      finish: () => {
        const files = this.#sessions.get(sessionId) ?? new Map<string, Pieces>();
        this.#heldBytes -= files.get(path)?.size ?? 0;
        this.#sessions.set(sessionId, files.set(path, file));
      },
      abort: () => {
        this.#heldBytes -= file.size;
      },
    };
  }

  list(sessionId: string, path: string): Entry[] {
    const prefix = prefixOf(path);
    const entries = [...(this.#sessions.get(sessionId) ?? [])]
      .filter(([inner]) => inner.startsWith(prefix))
      .map(([inner, { size }]) => entryOf(prefix, inner, size));
    return [...new Map(entries.map((entry) => [entry.name, entry])).values()];
  }

  remove(sessionId: string, path: string): void {
    const files = this.#sessions.get(sessionId) ?? new Map<string, Pieces>();
    const prefix = prefixOf(path);
    for (const [inner, { size }] of files) {
      if (inner !== path && !inner.startsWith(prefix)) continue;
      files.delete(inner);
      this.#heldBytes -= size;
    }
    if (files.size === 0) this.#sessions.delete(sessionId);
  }

  #hold(bytes: number): void {
    if (this.#heldBytes + bytes > this.#maxBytes) {
      const message = `The result needs more than ${this.#maxBytes} bytes of memory (maxResultBytes). Add the file to a session, which stores it.`;
      throw new SatchelError("limit-exceeded", message);
    }
    this.#heldBytes += bytes;
  }
}

class MemoryJournal implements Journal {
  readonly #logs = new Map<string, Log>();
  readonly #index = new LogIndex();

  read(id: LogId): Log {
    return this.#logs.get(keyOf(id)) ?? { version: 0, events: [] };
  }

  append(id: LogId, version: number, change: LogChange): boolean {
    const before = this.read(id);
    if (before.version !== version) return false;
    const log = applyChange(before, change);
    if (log) this.#logs.set(keyOf(id), log);
    else this.#logs.delete(keyOf(id));
    this.#index.set(id, log && change);
    return true;
  }

  names(sessionId: string, tag: string | undefined, after: string, limit: number) {
    return this.#index.names(sessionId, tag, after, limit);
  }

  due(limit: number) {
    return this.#index.due(limit);
  }
}
