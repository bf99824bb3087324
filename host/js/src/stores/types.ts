import type { Awaitable } from "../awaitable.js";
import type { RangeSource } from "../source.js";

/** All that Satchel keeps. Only one `Satchel` at a time may use them, unless the journal is `shared`. */
export interface Stores {
  workspace: Workspace;
  journal: Journal;
  /** Needed for `registerStored` and for uploads in parts. */
  blobs?: BlobStore;
  /** Called by `satchel.close()`, once no call uses the stores. */
  close?(): Awaitable<void>;
}

/** Bytes being written. Satchel awaits each call, and ends with `finish` or `abort`. */
export interface Sink<Receipt = void> {
  /** The store may keep `bytes`, which are 1 MiB at most. */
  write(bytes: Uint8Array): Awaitable<void>;
  /** Makes the whole appear at once, durably. */
  finish(): Awaitable<Receipt>;
  /** Leaves nothing behind. It also follows a `write` or `finish` that failed. */
  abort(): Awaitable<void>;
}

/** A direct child of a folder. */
export interface Entry {
  name: string;
  isFolder: boolean;
  size: number;
}

/**
 * Each session's files. Satchel passes only ids of the form `[A-Za-z0-9_-]{1,64}`, and relative
 * paths with `/` between segments, none of them empty, `.` or `..`. The empty path is the root.
 */
export interface Workspace {
  /** Fails as `not-found` unless the path names a regular file. */
  open(sessionId: string, path: string): Awaitable<RangeSource>;
  /** Makes missing parents. An existing file stays readable until `finish` replaces it. */
  create(sessionId: string, path: string): Awaitable<Sink>;
  /** In any order; none if the folder is missing. */
  list(sessionId: string, path: string): Awaitable<Entry[]>;
  /** Removes a file or a whole tree. A missing path is no error. */
  remove(sessionId: string, path: string): Awaitable<void>;
  /** The path under which the agent sees the session's root, unless its paths are relative. */
  sessionPath?(sessionId: string): string;
}

/** Names one event log. */
export interface LogId {
  sessionId: string;
  name: string;
}

/** A log that does not exist has version 0 and no events. Each write adds 1. */
export interface Log {
  version: number;
  events: string[];
}

/** One write to a log. */
export interface LogChange {
  /** Each under 1 MiB. */
  events: string[];
  /** Whether `events` replace the earlier ones. Replacing with none removes the log. */
  replace: boolean;
  /** What `names` finds the log by from now on. */
  tag: string;
  /** Epoch milliseconds from which `due` lists the log; none once it needs no more work. */
  dueAt?: number;
}

/** A log with work to do. */
export interface DueLog {
  id: LogId;
  dueAt: number;
}

/** Event logs that the agent cannot write. The store never looks inside an event. */
export interface Journal {
  /** Whether other processes may use it at the same time, and the other two stores with it. */
  readonly shared?: boolean;
  read(id: LogId): Awaitable<Log>;
  /** Applies the change atomically and durably if the log is at `version`; else answers false. */
  append(id: LogId, version: number, change: LogChange): Awaitable<boolean>;
  /** Names that sort after `after`, in order; with a tag, only of logs that carry it. */
  names(
    sessionId: string,
    tag: string | undefined,
    after: string,
    limit: number,
  ): Awaitable<string[]>;
  /** Unfinished logs of all sessions, earliest first, those in the future included. */
  due(limit: number): Awaitable<DueLog[]>;
}

/** Whose bytes something is. */
export interface Owner {
  sessionId: string;
  uploadId: string;
}

/**
 * Bytes kept outside the workspace. A ref may come from a client, so every method must refuse, as
 * `forbidden`, one that the owner's session does not own.
 */
export interface BlobStore {
  /** A ref that names nothing yet. It stores nothing. */
  newRef(owner: Owner): Awaitable<string>;
  /** Fails as `not-found` if there is no such blob. */
  open(owner: Owner, ref: string): Awaitable<RangeSource>;
  create(owner: Owner, ref: string, length?: number): Awaitable<Sink>;
  /** Removes blobs. A ref that names nothing is no error. */
  release(owner: Owner, refs: string[]): Awaitable<void>;
  /** Starts a blob that comes in parts, and returns a token that outlasts a restart. */
  beginParts(owner: Owner, ref: string): Awaitable<string>;
  /** Parts count from 1 and have one length, but for the last. A repeated number replaces. */
  createPart(
    owner: Owner,
    ref: string,
    token: string,
    number: number,
    length: number,
  ): Awaitable<Sink<string>>;
  /** Makes the blob appear. `receipts` are what the sinks of all parts returned, in order. */
  completeParts(owner: Owner, ref: string, token: string, receipts: string[]): Awaitable<void>;
  /** Removes the parts. An unknown token is no error. */
  abortParts(owner: Owner, ref: string, token: string): Awaitable<void>;
}
