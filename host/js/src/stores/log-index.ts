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
  readonly #due = new Map<string, DueLog>();

  /** Without labels, forgets the log. */
  set(id: LogId, labels: Labels | undefined): void {
    const key = keyOf(id);
    const oldTag = this.#tags.get(key);
    if (oldTag !== undefined) for (const tag of [undefined, oldTag]) this.#unlist(id, tag);
    this.#tags.delete(key);
    this.#due.delete(key);
    if (!labels) return;
    for (const tag of [undefined, labels.tag]) this.#list(id, tag);
    this.#tags.set(key, labels.tag);
    if (labels.dueAt !== undefined) this.#due.set(key, { id, dueAt: labels.dueAt });
  }

  names(sessionId: string, tag: string | undefined, after: string, limit: number): string[] {
    const names = this.#lists.get(listKey(sessionId, tag)) ?? [];
    const start = partitionPoint(names, (name) => byteOrder(name, after) <= 0);
    return names.slice(start, start + limit);
  }

  due(limit = Number.POSITIVE_INFINITY): DueLog[] {
    return [...this.#due.values()].sort((a, b) => a.dueAt - b.dueAt).slice(0, limit);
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
