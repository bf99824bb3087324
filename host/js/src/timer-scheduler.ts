import { runtimeOptions } from "./runtime/platform.js";
import { MAX_DELAY_MS } from "./runtime/stop.js";

/** A process waits for work that is due this soon. Later work goes on at its next start. */
const KEEP_ALIVE_MS = 1000;

/** Calls for due work with a timer, for hosts that have no alarm of their own. */
export class TimerScheduler {
  readonly #runDue: () => Promise<void>;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #next = Number.POSITIVE_INFINITY;
  #running = 0;
  /** Calls that are owed, and wait for one that is running to end. */
  #owed = 0;
  #closed = false;

  /** `runDue` never rejects, and calls `wake` if work is left. */
  constructor(runDue: () => Promise<void>) {
    this.#runDue = runDue;
  }

  wake(at: number): void {
    if (this.#closed) return;
    clearTimeout(this.#timer);
    this.#next = Math.min(this.#next, at);
    if (at <= Date.now()) this.#owed = Math.min(this.#owed + 1, runtimeOptions().maxRuns);
    const delay = Math.min(Math.max(0, this.#next - Date.now()), MAX_DELAY_MS);
    this.#timer = setTimeout(() => this.#fire(), delay);
    if (delay > KEEP_ALIVE_MS) (this.#timer as { unref?(): void }).unref?.();
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  #fire(): void {
    this.#next = Number.POSITIVE_INFINITY;
    this.#owed = Math.max(this.#owed, 1);
    this.#startOwed();
  }

  #startOwed(): void {
    while (!this.#closed && this.#owed > 0 && this.#running < runtimeOptions().maxRuns) {
      this.#owed--;
      this.#running++;
      this.#runDue().then(() => {
        this.#running--;
        this.#startOwed();
      });
    }
  }
}
