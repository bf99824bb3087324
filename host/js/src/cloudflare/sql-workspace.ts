import { concat } from "../bytes.js";
import { SatchelError } from "../errors.js";
import type { RangeSource } from "../source.js";
import { BlockCutter } from "../stores/block-cutter.js";
import { entryOf, noSuchFile, prefixOf } from "../stores/paths.js";
import type { Entry, Sink, Workspace } from "../stores/types.js";
import type { Database } from "./database.js";

/**
 * Well under a row's 2 MB, and small enough for a short read to load little else. Stored files
 * depend on it.
 */
const CHUNK_BYTES = 256 << 10;

type File = { path: string; content: string; size: number };

/** Files as rows of chunks. A path names a `content`, which never changes. */
export class SqlWorkspace implements Workspace {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  open(sessionId: string, path: string): RangeSource {
    const [file] = this.#database.select<File>(
      "SELECT * FROM $files WHERE session = ? AND path = ?",
      sessionId,
      path,
    );
    if (!file) throw noSuchFile(path);
    return { size: file.size, range: (offset, length) => this.#read(file.content, offset, length) };
  }

  create(sessionId: string, path: string): Sink {
    const database = this.#database;
    const content = crypto.randomUUID();
    const cutter = new BlockCutter(CHUNK_BYTES);
    let chunks = 0;
    let size = 0;
    const store = (bytes: Uint8Array) => {
      database.write(
        "INSERT INTO $chunks VALUES (?, ?, ?)",
        content,
        chunks++,
        bytes as unknown as ArrayBuffer,
      );
      size += bytes.length;
    };
    const forgetDraft = () => database.write("DELETE FROM $drafts WHERE content = ?", content);
    return {
      write(bytes) {
        for (const block of cutter.push(bytes)) {
          if (chunks === 0) database.write("INSERT INTO $drafts VALUES (?)", content);
          store(block);
        }
      },
      finish: () =>
        database.transaction(() => {
          const rest = cutter.takeRest();
          if (rest.length > 0) store(rest);
          this.#delete("session = ? AND path = ?", sessionId, path);
          database.write("INSERT INTO $files VALUES (?, ?, ?, ?)", sessionId, path, content, size);
          forgetDraft();
        }),
      abort() {
        if (chunks === 0) return;
        database.write("DELETE FROM $chunks WHERE content = ?", content);
        forgetDraft();
        database.onRemoved();
      },
    };
  }

  /** Jumps over each subfolder, so that the cost is that of the entries. */
  list(sessionId: string, path: string): Entry[] {
    const prefix = prefixOf(path);
    const entries: Entry[] = [];
    for (let from = prefix; ; ) {
      const [file] = this.#database.select<File>(
        "SELECT * FROM $files WHERE session = ? AND path >= ? ORDER BY path LIMIT 1",
        sessionId,
        from,
      );
      if (!file?.path.startsWith(prefix)) return entries;
      const entry = entryOf(prefix, file.path, file.size);
      entries.push(entry);
      from = entry.isFolder ? pastFolder(prefix + entry.name) : `${file.path}\u0001`;
    }
  }

  remove(sessionId: string, path: string): void {
    const anyFile = "SELECT 1 FROM $files WHERE session = ? LIMIT 1";
    if (this.#database.select(anyFile, sessionId).length === 0) return;
    this.#database.transaction(() => {
      if (path === "") return this.#delete("session = ?", sessionId);
      this.#delete("session = ? AND path = ?", sessionId, path);
      this.#delete(
        "session = ? AND path >= ? AND path < ?",
        sessionId,
        prefixOf(path),
        pastFolder(path),
      );
    });
    this.#database.onRemoved();
  }

  #delete(condition: string, ...values: string[]): void {
    this.#database.write(
      `DELETE FROM $chunks WHERE content IN (SELECT content FROM $files WHERE ${condition})`,
      ...values,
    );
    this.#database.write(`DELETE FROM $files WHERE ${condition}`, ...values);
  }

  #read(content: string, offset: number, length: number): Uint8Array {
    const first = Math.floor(offset / CHUNK_BYTES);
    const last = Math.floor((offset + length - 1) / CHUNK_BYTES);
    const rows = this.#database.select<{ bytes: ArrayBuffer }>(
      "SELECT bytes FROM $chunks WHERE content = ? AND number BETWEEN ? AND ? ORDER BY number",
      content,
      first,
      last,
    );
    if (rows.length <= last - first)
      throw new SatchelError("storage", "The file was replaced while it was being read.");
    const start = offset - first * CHUNK_BYTES;
    return concat(rows.map(({ bytes }) => new Uint8Array(bytes))).subarray(start, start + length);
  }
}

/** The first path after all those inside a folder: `0` follows `/`. */
const pastFolder = (path: string) => `${path}0`;
