import type { DueLog, Journal, Log, LogChange, LogId } from "../stores/types.js";
import type { Database } from "./database.js";

const ONE_LOG = "WHERE session = ? AND name = ?";

export class SqlJournal implements Journal {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  read(id: LogId): Log {
    const rows = this.#database.select<{ event: string }>(
      `SELECT event FROM $events ${ONE_LOG} ORDER BY id`,
      id.sessionId,
      id.name,
    );
    return { version: this.#version(id), events: rows.map(({ event }) => event) };
  }

  append(id: LogId, version: number, { events, replace, tag, dueAt }: LogChange): boolean {
    const run = (sql: string, ...values: SqlStorageValue[]) =>
      this.#database.write(sql, id.sessionId, id.name, ...values);
    if (this.#version(id) !== version) return false;
    const isRemoval = replace && events.length === 0;
    if (isRemoval && version === 0) return true;
    this.#database.transaction(() => {
      if (replace) run(`DELETE FROM $events ${ONE_LOG}`);
      for (const event of events)
        run("INSERT INTO $events (session, name, event) VALUES (?, ?, ?)", event);
      if (isRemoval) run(`DELETE FROM $logs ${ONE_LOG}`);
      else
        run("INSERT OR REPLACE INTO $logs VALUES (?, ?, ?, ?, ?)", version + 1, tag, dueAt ?? null);
    });
    if (isRemoval) this.#database.onRemoved();
    return true;
  }

  names(sessionId: string, tag: string | undefined, after: string, limit: number): string[] {
    const [tagged, tags] = tag === undefined ? ["", []] : ["tag = ? AND", [tag]];
    const sql = `SELECT name FROM $logs WHERE ${tagged} session = ? AND name > ? ORDER BY name LIMIT ?`;
    return this.#database
      .select<{ name: string }>(sql, ...tags, sessionId, after, limit)
      .map(({ name }) => name);
  }

  due(limit: number): DueLog[] {
    const rows = this.#database.select<{ session: string; name: string; due_at: number }>(
      "SELECT session, name, due_at FROM $logs WHERE due_at IS NOT NULL ORDER BY due_at LIMIT ?",
      limit,
    );
    return rows.map(({ session, name, due_at }) => ({
      id: { sessionId: session, name },
      dueAt: due_at,
    }));
  }

  #version({ sessionId, name }: LogId): number {
    return (
      this.#database.select<{ version: number }>(
        `SELECT version FROM $logs ${ONE_LOG}`,
        sessionId,
        name,
      )[0]?.version ?? 0
    );
  }
}
