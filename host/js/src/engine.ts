import type { Awaitable } from "./awaitable.js";
import { toSatchelError } from "./errors.js";
import type { CallOptions, Properties } from "./options.js";
import type { Preprocessor } from "./preprocessor.js";
import { type FilesWork, runFiles } from "./runtime/files.js";
import type { Host } from "./runtime/host.js";
import type { Lane, Place } from "./runtime/lanes.js";
import { runtimeOptions } from "./runtime/platform.js";
import { Runs, shuttingDown } from "./runtime/runs.js";
import { Stop } from "./runtime/stop.js";
import type { RangeSource } from "./source.js";
import type { Owner, Stores } from "./stores/types.js";
import { TimerScheduler } from "./timer-scheduler.js";

/** After a fault of a store, due work is tried again this much later. */
const RETRY_MS = 5000;
/** On shared stores, due work is looked for this often, since other processes cannot wake this one. */
const SHARED_POLL_MS = 2000;

/** The options of `Satchel.runDue`. */
export interface DueOptions {
  /**
   * Keeps working for about this many milliseconds while work is due, as a cron route should. A
   * slice that has begun is finished. The default, 0, runs one slice.
   */
  forMs?: number;
}

export interface EngineOptions {
  stores: Stores;
  preprocessors: Preprocessor[];
  fonts: RangeSource[];
  settings: Properties;
  wake: ((at: number) => Awaitable<void>) | undefined;
  onError: (error: unknown) => void;
}

/** Makes the calls of one session. */
export interface Caller {
  readonly host: Host;
  /** Calls one export of the `files` component, once the stores are recovered. */
  call<T>(lane: Lane, options: CallOptions, work: FilesWork<T>): Promise<Awaited<T>>;
}

/** The life of one Satchel: recovery before its first call, due work, and shutting down. */
export class Engine {
  readonly host: Host;
  readonly onError: (error: unknown) => void;
  readonly #timers: TimerScheduler | undefined;
  readonly #calls = new Set<Promise<unknown>>();
  #recovery: Promise<void> | undefined;

  constructor({ wake, onError, ...parts }: EngineOptions) {
    this.onError = onError;
    const runs = new Runs(
      () => this.#timers?.startIfDue(),
      parts.stores.journal.shared ? (run) => this.#renew(run) : undefined,
    );
    const maxCalls = () => runtimeOptions().maxRuns + runs.idleCount;
    const runDue = () => this.runDue().catch(onError);
    this.#timers = wake ? undefined : new TimerScheduler(runDue, maxCalls);
    this.host = {
      ...parts,
      runs,
      closing: new Stop(),
      wake: wake ?? ((at) => this.#timers?.wake(at)),
    };
    // Nobody else will come back for what the last process left unfinished.
    if (!wake) this.#recover().catch(onError);
  }

  callerFor(sessionId: string): Caller {
    return {
      host: this.host,
      call: (lane, options, work) => this.#call({ lane, sessionId }, options, work),
    };
  }

  async runDue({ forMs = 0 }: DueOptions = {}): Promise<void> {
    if (this.host.closing.triggered) return;
    const end = Date.now() + forMs;
    try {
      let next: bigint | undefined;
      do {
        next = await this.#call({ lane: "run" }, {}, ({ uploads }) => uploads.runDue());
      } while (next !== undefined && next <= Date.now() && Date.now() < end);
      await this.#wakeAt(next);
    } catch (error) {
      if (this.host.closing.triggered) return;
      await this.host.wake(Date.now() + RETRY_MS);
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#timers?.close();
    await this.host.runs.close();
    this.host.closing.trigger(shuttingDown());
    await Promise.allSettled([this.#recovery, ...this.#calls]);
    await this.host.stores.close?.();
  }

  async #call<T>(place: Place, options: CallOptions, work: FilesWork<T>): Promise<Awaited<T>> {
    await this.#recover();
    return await this.#track(runFiles(this.host, place, options, work));
  }

  #renew(run: Owner): Promise<boolean> {
    return this.#call({ lane: "lease" }, {}, ({ leases }) => leases.renew(run)).catch((error) => {
      if (!this.host.closing.triggered) this.onError(error);
      return true;
    });
  }

  #recover(): Promise<void> {
    const recover = async () => {
      // On shared stores leases do the recovering, so a process that serves one request need not look.
      if (this.host.stores.journal.shared) return this.#wakeAt(undefined);
      if ((await this.host.stores.journal.due(1)).length === 0) return;
      await this.#wakeAt(
        await runFiles(this.host, { lane: "quick" }, {}, ({ uploads }) => uploads.recover()),
      );
    };
    this.#recovery ??= recover().catch((error) => {
      this.#recovery = undefined;
      throw toSatchelError(error, "storage");
    });
    return this.#recovery;
  }

  async #wakeAt(at: bigint | undefined): Promise<void> {
    if (at !== undefined) await this.host.wake(Number(at));
    if (this.host.stores.journal.shared) this.#timers?.wake(Date.now() + SHARED_POLL_MS);
  }

  #track<T>(call: Promise<T>): Promise<T> {
    this.#calls.add(call);
    return call.finally(() => this.#calls.delete(call));
  }
}
