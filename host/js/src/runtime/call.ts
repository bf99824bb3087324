import { type Awaitable, isPromise, quietly } from "../awaitable.js";
import { type ErrorCode, SatchelError, toSatchelError } from "../errors.js";
import type { Progress } from "../options.js";
import { totals } from "./stats.js";
import type { Stop } from "./stop.js";

/** Timers and other requests get a turn this often. */
const YIELD_MS = 50;
/** A deployed Worker's clock stands still while it computes, so reports are counted too. */
const YIELD_REPORTS = 16;

/** What a call and the converter calls inside it have cost. */
export interface Cost {
  hostCalls: number;
  peakMemoryBytes: number;
}

/** Anything thrown, as the WIT's `error`. */
export function toGuestError(thrown: unknown, code: ErrorCode) {
  const error = toSatchelError(thrown, code);
  return { code: String(error.code), message: error.message, status: error.status ?? 0 };
}

/** One call into an instance: what its imports act for, and what must be undone when it ends. */
export class Call {
  stop: Stop;
  /** Whether an import may answer with a promise. */
  suspends = true;
  /** What the guest said before it trapped. */
  lastWords: { code: string; message: string } | undefined;
  readonly cost: Cost;
  readonly #parent: Call | undefined;
  readonly #onProgress: ((progress: Progress) => void) | undefined;
  readonly #cleanups = new Set<() => unknown>();
  #instance: { readonly memoryBytes: number } | undefined;
  #lastYield = Date.now();
  #reports = 0;

  constructor(stop: Stop, onProgress?: (progress: Progress) => void, parent?: Call) {
    this.stop = stop;
    this.#onProgress = onProgress;
    this.#parent = parent;
    this.cost = parent?.cost ?? { hostCalls: 0, peakMemoryBytes: 0 };
  }

  /** The linear memory of this call's instance, and of the one that waits for it. */
  get memoryBytes(): number {
    return (this.#instance?.memoryBytes ?? 0) + (this.#parent?.memoryBytes ?? 0);
  }

  begin(instance: { readonly memoryBytes: number }): void {
    this.#instance = instance;
  }

  /**
   * Runs an import. Whatever it throws reaches the guest as an error value: an exception would
   * unwind through the guest and leave it broken. The type is what the guest sees: the bindings
   * wait for a promise.
   */
  answer<T>(work: () => Awaitable<T>, code: ErrorCode = "storage"): T {
    this.cost.hostCalls++;
    totals.hostCalls++;
    const refuse = (thrown: unknown): never => {
      throw toGuestError(thrown, code);
    };
    try {
      const value = work();
      if (!isPromise(value)) return value;
      if (this.suspends) return Promise.resolve(value).catch(refuse) as T;
      // Without a suspension, the guest would go on before the answer is there.
      quietly(() => value);
      throw new SatchelError(
        "invalid-argument",
        "A source marked as synchronous returned a promise.",
      );
    } catch (thrown) {
      return refuse(thrown);
    }
  }

  /** Passes progress on. A listener's fault is not the file's. */
  notify(progress: Progress): void {
    quietly(() => this.#onProgress?.(progress));
  }

  /** Notifies, lets other work run now and then, and throws if this call must stop. */
  report(progress: Progress): Awaitable<void> {
    this.notify(progress);
    this.stop.check();
    this.#reports++;
    return this.yieldIfDue();
  }

  /** Lets other work run, if that is due. */
  yieldIfDue(): Awaitable<void> {
    const isDue = this.#reports >= YIELD_REPORTS || Date.now() - this.#lastYield >= YIELD_MS;
    if (!this.suspends || !isDue) return;
    return this.stop.sleep(0).then(() => {
      this.#reports = 0;
      this.#lastYield = Date.now();
      this.stop.check();
    });
  }

  /**
   * Returns a function that runs `cleanup` once. If the guest never drops the resource, as after
   * a trap, the end of the call does. Either way the call waits for it.
   */
  defer(cleanup: () => unknown): () => void {
    let running: Promise<unknown> | undefined;
    const once = () => {
      running ??= quietly(cleanup).then(() => this.#cleanups.delete(once));
      return running;
    };
    this.#cleanups.add(once);
    return once;
  }

  async end(): Promise<void> {
    this.cost.peakMemoryBytes = Math.max(this.cost.peakMemoryBytes, this.memoryBytes);
    // In reverse, so that a run is given up only after its files are.
    for (const cleanup of [...this.#cleanups].reverse()) await cleanup();
  }
}
