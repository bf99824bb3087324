// The journal in Postgres, on a client of the host's own.
import statements from "../../generated/postgres.js";
import { SatchelError } from "../errors.js";
import type { DueLog, Journal, Log, LogChange, LogId } from "../stores/types.js";

type Row = Record<string, unknown>;

/** A `Pool` of `pg`, or anything that has its `query`. */
export interface QueryingClient {
  query(text: string, values: never[]): PromiseLike<{ rows: Row[] }>;
}

/** The `sql` of Postgres.js. */
export interface TaggedClient {
  unsafe(text: string, values: never[]): PromiseLike<ArrayLike<Row>>;
}

const DISK_FULL = "53100";
/** The largest `bigint` that a number holds exactly. */
const LATEST = Number.MAX_SAFE_INTEGER;

/**
 * Returns a journal that any number of processes can share. It uses the table `satchel_logs`, which
 * it creates at its first use. It holds no transaction open, so it works behind a connection
 * pooler.
 */
export function postgresJournal(client: QueryingClient | TaggedClient): Journal {
  return new PostgresJournal(client);
}

class PostgresJournal implements Journal {
  readonly shared = true;
  readonly #client: QueryingClient | TaggedClient;
  #prepared: Promise<unknown> | undefined;

  constructor(client: QueryingClient | TaggedClient) {
    this.#client = client;
  }

  async read({ sessionId, name }: LogId): Promise<Log> {
    const [row] = await this.#run("read", sessionId, name);
    return { version: Number(row?.version ?? 0), events: (row?.events as string[]) ?? [] };
  }

  async append(id: LogId, version: number, change: LogChange): Promise<boolean> {
    const { events, replace, tag, dueAt } = change;
    const log = [id.sessionId, id.name, version];
    if (replace && events.length === 0) {
      if (version === 0) return (await this.read(id)).version === 0;
      return (await this.#run("remove", ...log)).length > 0;
    }
    const statement = version === 0 ? "create" : replace ? "replace" : "append";
    const at = dueAt === undefined ? null : Math.min(dueAt, LATEST);
    return (await this.#run(statement, ...log, tag, at, events)).length > 0;
  }

  async names(sessionId: string, tag: string | undefined, after: string, limit: number) {
    // Postgres takes no NUL, and no name has one.
    const page = [sessionId, after.split("\0")[0], limit];
    const rows = await (tag === undefined
      ? this.#run("names", ...page)
      : this.#run("tagged", ...page, tag));
    return rows.map(({ name }) => String(name));
  }

  async due(limit: number): Promise<DueLog[]> {
    return (await this.#run("due", limit)).map(({ session, name, due_at }) => ({
      id: { sessionId: String(session), name: String(name) },
      dueAt: Number(due_at),
    }));
  }

  async #run(statement: string, ...values: unknown[]): Promise<Row[]> {
    this.#prepared ??= this.#send("prepare", []).catch((error) => {
      this.#prepared = undefined;
      throw error;
    });
    await this.#prepared;
    return this.#send(statement, values);
  }

  async #send(statement: string, values: unknown[]): Promise<Row[]> {
    const client = this.#client;
    const text = statements[statement] as string;
    const given = values as never[];
    try {
      if ("query" in client) return (await client.query(text, given)).rows;
      return Array.from(await client.unsafe(text, given));
    } catch (cause) {
      const { code, message } = cause as { code?: string; message?: string };
      const status = code === DISK_FULL ? 507 : undefined;
      throw new SatchelError("storage", `The journal failed: ${message || code}`, {
        status,
        cause,
      });
    }
  }
}
