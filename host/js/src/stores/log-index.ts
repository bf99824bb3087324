import { partitionPoint } from "../bytes.js";
import { byteOrder } from "./paths.js";
import type { DueLog, Log, LogChange, LogId } from "./types.js";

/** What a log is found by. */
export type Labels = Pick<LogChange, "tag" | "dueAt">;

/** A log after a change; none if the change removes it. */
export function applyChange(log: Log, change: LogChange): Log | undefined {
  if (change.replace && change.events.length === 0) return undefined;
  const events = change.replace ? [...change.events] : [...log.events, ...change.events];
  return { version: log.version + 1, events };
}

/** Ids hold no slash, so this is unique. */
export const keyOf = ({ sessionId, name }: LogId) => `${sessionId}/${name}`;

/** Finds logs by name, tag and due time, for journals without a database. */
export class LogIndex {
  readonly #tags = new Map<string, string>();
  /** Sorted names: all of a session, and those with each tag. */
  readonly #lists = new Map<string, string[]>();
  /** Earliest first. Where sessions expire, there is one for each. */
  readonly #due: DueLog[] = [];
  /** The same logs, by session and name. */
  readonly #dueBySession = new Map<string, Map<string, DueLog>>();

  /** Without labels, forgets the log. */
  set(id: LogId, labels: Labels | undefined): void {
    const key = keyOf(id);
    const oldTag = this.#tags.get(key);
    if (oldTag !== undefined) for (const tag of [undefined, oldTag]) this.#unlist(id, tag);
    this.#tags.delete(key);
    this.#setDue(id, labels?.dueAt);
    if (!labels) return;
    for (const tag of [undefined, labels.tag]) this.#list(id, tag);
    this.#tags.set(key, labels.tag);
  }

  names(sessionId: string, tag: string | undefined, after: string, limit: number): string[] {
    const names = this.#lists.get(listKey(sessionId, tag)) ?? [];
    const start = partitionPoint(names, (name) => byteOrder(name, after) <= 0);
    return names.slice(start, start + limit);
  }

  due(limit: number): DueLog[] {
    return this.#due.slice(0, limit);
  }

  hasDue(sessionId: string): boolean {
    return this.#dueBySession.has(sessionId);
  }

  #setDue(id: LogId, dueAt: number | undefined): void {
    const own = this.#dueBySession.get(id.sessionId) ?? new Map<string, DueLog>();
    const earlier = own.get(id.name);
    if (earlier) this.#due.splice(this.#due.indexOf(earlier), 1);
    own.delete(id.name);
    if (dueAt !== undefined) {
      const log = { id, dueAt };
      this.#due.splice(
        partitionPoint(this.#due, (other) => other.dueAt <= dueAt),
        0,
        log,
      );
      own.set(id.name, log);
    }
    if (own.size > 0) this.#dueBySession.set(id.sessionId, own);
    else this.#dueBySession.delete(id.sessionId);
  }

  #list({ sessionId, name }: LogId, tag: string | undefined): void {
    const names = this.#lists.get(listKey(sessionId, tag)) ?? [];
    names.splice(placeOf(names, name), 0, name);
    this.#lists.set(listKey(sessionId, tag), names);
  }

  #unlist({ sessionId, name }: LogId, tag: string | undefined): void {
    const names = this.#lists.get(listKey(sessionId, tag)) ?? [];
    names.splice(placeOf(names, name), 1);
    if (names.length === 0) this.#lists.delete(listKey(sessionId, tag));
  }
}

const listKey = (sessionId: string, tag?: string) =>
  tag === undefined ? sessionId : `${sessionId}/${tag}`;

const placeOf = (names: string[], name: string) =>
  partitionPoint(names, (other) => byteOrder(other, name) < 0);
