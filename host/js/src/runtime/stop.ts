import { type Awaitable, isPromise } from "../awaitable.js";
import { SatchelError } from "../errors.js";

/** The longest delay that timers take. */
export const MAX_DELAY_MS = 2 ** 31 - 1;

/**
 * Tells work to end, and why. Unlike an `AbortSignal`, it may be triggered by another request of
 * a Worker than the one that made it.
 */
export class Stop {
  #reason: SatchelError | undefined;
  #deadline = Number.POSITIVE_INFINITY;
  readonly #listeners = new Set<(reason: SatchelError) => void>();
  readonly #links: (() => void)[] = [];

  get triggered(): boolean {
    return this.#reason !== undefined;
  }

  trigger(reason: SatchelError): void {
    if (this.#reason) return;
    this.#reason = reason;
    for (const listener of [...this.#listeners]) listener(reason);
  }

  /** Returns the function that ends the subscription. */
  subscribe(listener: (reason: SatchelError) => void): () => void {
    if (this.#reason) listener(this.#reason);
    else this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  follow(parent: Stop): this {
    this.#links.push(parent.subscribe((reason) => this.trigger(reason)));
    return this;
  }

  followSignal(signal: AbortSignal | undefined): this {
    if (!signal) return this;
    const cancel = () =>
      this.trigger(
        new SatchelError("cancelled", "The call was aborted.", { cause: signal.reason }),
      );
    if (signal.aborted) cancel();
    signal.addEventListener("abort", cancel);
    this.#links.push(() => signal.removeEventListener("abort", cancel));
    return this;
  }

  /** `deadline` is in epoch milliseconds. */
  until(deadline: number | undefined): this {
    if (deadline === undefined || deadline - Date.now() > MAX_DELAY_MS) return this;
    this.#deadline = deadline;
    const timer = setTimeout(() => this.#expire(), deadline - Date.now());
    this.#links.push(() => clearTimeout(timer));
    return this;
  }

  /** Throws the reason, if there is one. It reads the clock: no timer fires while wasm runs. */
  check(): void {
    if (Date.now() >= this.#deadline) this.#expire();
    if (this.#reason) throw this.#reason;
  }

  /** Waits for `value`, but no longer than the work may go on. */
  race<T>(value: Awaitable<T>): Awaitable<T> {
    if (!isPromise(value)) return value;
    return new Promise<T>((resolve, reject) => {
      const unsubscribe = this.subscribe(reject);
      Promise.resolve(value).then(resolve, reject).finally(unsubscribe);
    });
  }

  /** Ends early, without an error, when triggered. */
  async sleep(milliseconds: number): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let unsubscribe = () => {};
    await new Promise<unknown>((resolve) => {
      timer = setTimeout(resolve, milliseconds);
      unsubscribe = this.subscribe(resolve);
    });
    clearTimeout(timer);
    unsubscribe();
  }

  /** Lets go of parents and timers. */
  unlink(): void {
    for (const unlink of this.#links.splice(0)) unlink();
  }

  #expire(): void {
    this.trigger(new SatchelError("timeout", "Processing took too long (processingTimeoutMs)."));
  }
}
