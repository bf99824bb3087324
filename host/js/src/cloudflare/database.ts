import { SatchelError } from "../errors.js";

type Row = Record<string, SqlStorageValue>;

const FORMAT = 1;

/** `$` stands for the prefix. */
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS $format (version INTEGER PRIMARY KEY);
  INSERT OR IGNORE INTO $format VALUES (${FORMAT});
  CREATE TABLE IF NOT EXISTS $logs (
    session TEXT, name TEXT, version INTEGER NOT NULL, tag TEXT NOT NULL, due_at INTEGER,
    PRIMARY KEY (session, name)
  ) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS $logs_by_tag ON $logs (session, tag, name);
  CREATE INDEX IF NOT EXISTS $logs_by_due_at ON $logs (due_at) WHERE due_at IS NOT NULL;
  CREATE TABLE IF NOT EXISTS $events (
    id INTEGER PRIMARY KEY, session TEXT NOT NULL, name TEXT NOT NULL, event TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS $events_by_log ON $events (session, name, id);
  CREATE TABLE IF NOT EXISTS $files (
    session TEXT, path TEXT, content TEXT NOT NULL, size INTEGER NOT NULL,
    PRIMARY KEY (session, path)
  ) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS $chunks (
    content TEXT, number INTEGER, bytes BLOB NOT NULL, PRIMARY KEY (content, number)
  );
  CREATE TABLE IF NOT EXISTS $drafts (content TEXT PRIMARY KEY) WITHOUT ROWID;
`;

/** What was being written when the object last died. */
const DROP_DRAFTS = `
  DELETE FROM $chunks WHERE content IN (SELECT content FROM $drafts);
  DELETE FROM $drafts;
`;

/** The tables that are not SQLite's or the platform's own. `_cf_KV` is looked at through its API. */
const TABLES = `
  SELECT name FROM sqlite_master
  WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_cf_*' AND name NOT GLOB '__miniflare_*'
`;
const OWN_TABLES = ["format", "logs", "events", "files", "chunks", "drafts"];

/**
 * Satchel's tables in a Durable Object's SQLite. They are made at the first write, since an object
 * that has any is kept and billed.
 */
export class Database {
  /** Hears when something has been removed. */
  onRemoved = () => {};
  readonly #storage: DurableObjectStorage;
  readonly #prefix: string;
  #isOpen = false;

  constructor(storage: DurableObjectStorage, prefix: string) {
    if (!/^[A-Za-z]\w*$/.test(prefix)) {
      throw new SatchelError(
        "invalid-argument",
        "tablePrefix takes letters, digits and underscores, and starts with a letter.",
      );
    }
    this.#storage = storage;
    this.#prefix = prefix;
  }

  /** A query that writes nothing. Without the tables, it finds no rows. */
  select<T extends Row>(sql: string, ...values: SqlStorageValue[]): T[] {
    if (!this.#isOpen && !this.#tables().includes(`${this.#prefix}format`)) return [];
    return this.#reopening(
      () => this.#execute<T>(sql, values),
      () => [],
    );
  }

  write(sql: string, ...values: SqlStorageValue[]): void {
    const write = () => this.#execute(sql, values);
    this.#reopening(write, () => {
      this.#open();
      return write();
    });
  }

  transaction<T>(work: () => T): T {
    if (!this.#isOpen) this.#open();
    return this.#storage.transactionSync(work);
  }

  /** Whether Satchel's tables are empty, and the object stores nothing else. */
  holdsNothing(): boolean {
    const anyRow =
      "SELECT 1 FROM $logs UNION ALL SELECT 1 FROM $files UNION ALL SELECT 1 FROM $drafts LIMIT 1";
    const isOwn = (table: string) => OWN_TABLES.some((name) => table === this.#prefix + name);
    return (
      this.select(anyRow).length === 0 &&
      this.#tables().every(isOwn) &&
      [...this.#storage.kv.list({ limit: 1 })].length === 0
    );
  }

  /** Runs `work`, or `otherwise` if the tables are gone because the object's owner called `deleteAll`. */
  #reopening<T>(work: () => T, otherwise: () => T): T {
    if (!this.#isOpen) this.#open();
    try {
      return work();
    } catch (error) {
      if (!String(error).includes("no such table")) throw error;
      this.#isOpen = false;
      return otherwise();
    }
  }

  #tables(): string[] {
    return this.#execute<{ name: string }>(TABLES).map(({ name }) => name);
  }

  #open(): void {
    this.#execute(SCHEMA);
    if (this.#execute("SELECT 1 FROM $format WHERE version > ?", [FORMAT]).length > 0) {
      throw new SatchelError("storage", "These tables were written by a later version of Satchel.");
    }
    this.#execute(DROP_DRAFTS);
    this.#isOpen = true;
  }

  #execute<T extends Row>(sql: string, values: SqlStorageValue[] = []): T[] {
    return this.#storage.sql.exec<T>(sql.replaceAll("$", this.#prefix), ...values).toArray();
  }
}
