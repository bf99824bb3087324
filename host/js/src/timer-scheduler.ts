import { MAX_DELAY_MS } from "./runtime/stop.js";

/** A process waits for work that is due this soon. Later work goes on at its next start. */
const KEEP_ALIVE_MS = 1000;

/** Calls for due work with a timer, for hosts that have no alarm of their own. */
export class TimerScheduler {
  readonly #runDue: () => Promise<void>;
  readonly #maxCalls: () => number;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #next = Number.POSITIVE_INFINITY;
  #calls = 0;
  /** Whether a call is due, and waits for room. */
  #isDue = false;
  #closed = false;

  /** `runDue` never rejects, and calls `wake` if work is left. */
  constructor(runDue: () => Promise<void>, maxCalls: () => number) {
    this.#runDue = runDue;
    this.#maxCalls = maxCalls;
  }

  wake(at: number): void {
    if (this.#closed || at >= this.#next) return;
    clearTimeout(this.#timer);
    this.#next = at;
    const delay = Math.min(Math.max(0, at - Date.now()), MAX_DELAY_MS);
    this.#timer = setTimeout(() => this.#fire(), delay);
    if (delay > KEEP_ALIVE_MS) (this.#timer as { unref?(): void }).unref?.();
  }

  /** Makes the call that is due, if there is room for it now. */
  startIfDue(): void {
    if (this.#closed || !this.#isDue || this.#calls >= this.#maxCalls()) return;
    this.#isDue = false;
    this.#calls++;
    this.#runDue().then(() => {
      this.#calls--;
      this.startIfDue();
    });
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  #fire(): void {
    this.#next = Number.POSITIVE_INFINITY;
    this.#isDue = true;
    this.startIfDue();
  }
}
