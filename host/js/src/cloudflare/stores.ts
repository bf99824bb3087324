import type { Stores } from "../stores/types.js";
import { Database } from "./database.js";
import { R2Blobs } from "./r2-blobs.js";
import { SqlJournal } from "./sql-journal.js";
import { SqlWorkspace } from "./sql-workspace.js";

/** An alarm that is this late has used up its retries, and will not fire unless it is set again. */
const OVERDUE_MS = 5 * 60_000;

/** Where Satchel keeps things in a Durable Object. */
export interface CloudflareOptions {
  /** `ctx.storage` of an object with SQLite. Satchel touches only its own tables. */
  storage: DurableObjectStorage;
  /** The blob store, for `registerStored` and for uploads in parts. */
  bucket?: R2Bucket;
  /**
   * What the keys in the bucket start with. A session owns the keys under this, its id and `/`. The
   * default is `sessions/`.
   */
  keyPrefix?: string;
  /** What the names of Satchel's tables start with. `satchel_` unless set. */
  tablePrefix?: string;
}

/**
 * Returns stores that use a Durable Object's SQLite as journal and workspace, and R2 as the blob
 * store. Call it once for each object.
 */
export function cloudflareStores({
  storage,
  bucket,
  keyPrefix,
  tablePrefix,
}: CloudflareOptions): Stores {
  return openStores({ storage, bucket, keyPrefix, tablePrefix }).stores;
}

/** @internal */
export function openStores({
  storage,
  bucket,
  keyPrefix = "sessions/",
  tablePrefix = "satchel_",
}: CloudflareOptions) {
  const database = new Database(storage, tablePrefix);
  const stores: Stores = {
    workspace: new SqlWorkspace(database),
    journal: new SqlJournal(database),
    blobs: bucket && new R2Blobs(bucket, keyPrefix),
  };
  return { stores, database };
}

/**
 * Returns a function for the option `wake` that uses the Durable Object's alarm. The object's
 * `alarm()` must then call `satchel.runDue()`.
 */
export function alarmWake(storage: DurableObjectStorage): (at: number) => Promise<void> {
  return async (at) => {
    const pending = await storage.getAlarm();
    const now = Date.now();
    if (pending !== null && pending <= at && pending > now - OVERDUE_MS) return;
    await storage.setAlarm(Math.max(Math.min(at, pending ?? at), now));
  };
}
