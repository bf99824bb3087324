import type { Awaitable } from "../awaitable.js";
import type { RangeSource } from "../source.js";

/**
 * Where Satchel keeps everything. Only one `Satchel` at a time may use a set of stores, unless its
 * journal is `shared`.
 */
export interface Stores {
  workspace: Workspace;
  journal: Journal;
  /** Is needed only for `registerStored` and for uploads in parts. */
  blobs?: BlobStore;
  /** Called by `satchel.close()`, once no call uses the stores. */
  close?(): Awaitable<void>;
}

/**
 * A file or blob that is being written. Satchel awaits each call, and ends with `finish` or
 * `abort`.
 */
export interface Sink<Receipt = void> {
  /** Adds at most 1 MiB. The store may keep `bytes` without copying them. */
  write(bytes: Uint8Array): Awaitable<void>;
  /** Makes the whole file appear at once, in a way that survives a crash. */
  finish(): Awaitable<Receipt>;
  /** Removes all that was written. It is also called after a `write` or `finish` that failed. */
  abort(): Awaitable<void>;
}

/** A file or a folder directly inside a folder. */
export interface Entry {
  name: string;
  isFolder: boolean;
  size: number;
}

/**
 * The store for each session's files. Satchel passes only ids of the form `[A-Za-z0-9_-]{1,64}`,
 * and relative paths with `/` between segments, none of them empty, `.` or `..`. The empty path is
 * the root.
 */
export interface Workspace {
  /** Opens a file. It fails as `not-found` unless the path names a regular file. */
  open(sessionId: string, path: string): Awaitable<RangeSource>;
  /**
   * Starts a file, and makes any folders that it needs. An existing file stays readable until
   * `finish` replaces it.
   */
  create(sessionId: string, path: string): Awaitable<Sink>;
  /** Lists a folder's entries in any order. A missing folder has none. */
  list(sessionId: string, path: string): Awaitable<Entry[]>;
  /** Removes a file or a whole tree. A missing path is no error. */
  remove(sessionId: string, path: string): Awaitable<void>;
  /**
   * Returns the path under which the agent's own tools see the session's root. Leave it out if they
   * use relative paths.
   */
  sessionPath?(sessionId: string): string;
}

/** Names one event log. */
export interface LogId {
  sessionId: string;
  name: string;
}

/**
 * The content of an event log. One that does not exist has version 0 and no events. Each write adds
 * 1 to the version.
 */
export interface Log {
  version: number;
  events: string[];
}

/** One write to a log. */
export interface LogChange {
  /** The events to write, each under 1 MiB. */
  events: string[];
  /** Whether `events` replace the earlier ones. Replacing with none removes the log. */
  replace: boolean;
  /** The tag by which `Journal.names` finds the log from now on. */
  tag: string;
  /**
   * When the log needs work, in epoch milliseconds, for `Journal.due`. It is absent if the log
   * needs none.
   */
  dueAt?: number;
}

/** A log that needs work, and when. */
export interface DueLog {
  id: LogId;
  dueAt: number;
}

/**
 * The store for Satchel's own records, as logs of events. The agent must not be able to write to
 * it. The store never needs to look inside an event.
 */
export interface Journal {
  /** Whether other processes may use it at the same time, and the other two stores with it. */
  readonly shared?: boolean;
  read(id: LogId): Awaitable<Log>;
  /**
   * Applies the change atomically and durably if the log is at `version`. Otherwise it changes
   * nothing, and returns false.
   */
  append(id: LogId, version: number, change: LogChange): Awaitable<boolean>;
  /**
   * Lists, in order, the names of a session's logs that sort after `after`. With a tag, it lists
   * only logs that carry it.
   */
  names(
    sessionId: string,
    tag: string | undefined,
    after: string,
    limit: number,
  ): Awaitable<string[]>;
  /**
   * Lists the logs of all sessions that have a `dueAt`, earliest first, even if that time is still
   * to come.
   */
  due(limit: number): Awaitable<DueLog[]>;
}

/** The session and the upload that a blob belongs to. */
export interface Owner {
  sessionId: string;
  uploadId: string;
}

/**
 * The store for large files, outside the workspace. A *ref* is the string that names a blob. One
 * may come from a client, so every method must refuse, as `forbidden`, a ref that the owner's
 * session does not own.
 */
export interface BlobStore {
  /** Returns a ref that is not in use, without storing anything. */
  newRef(owner: Owner): Awaitable<string>;
  /** Opens a blob. It fails as `not-found` if there is none. */
  open(owner: Owner, ref: string): Awaitable<RangeSource>;
  /** Starts a blob. `length` is its size, if that is known. */
  create(owner: Owner, ref: string, length?: number): Awaitable<Sink>;
  /** Removes blobs. A ref that names nothing is no error. */
  release(owner: Owner, refs: string[]): Awaitable<void>;
  /** Starts a blob that comes in parts, and returns a token that outlasts a restart. */
  beginParts(owner: Owner, ref: string): Awaitable<string>;
  /**
   * Starts one part. Parts count from 1, and all but the last have the same length. A part replaces
   * an earlier one of its number.
   */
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
