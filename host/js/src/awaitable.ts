/** A value, or a promise of it. */
export type Awaitable<T> = T | PromiseLike<T>;

export function isPromise<T>(value: Awaitable<T>): value is PromiseLike<T> {
  return typeof (value as PromiseLike<T> | undefined)?.then === "function";
}

/** `then` that stays synchronous for a value that is already there. */
export function after<T, U>(value: Awaitable<T>, next: (value: T) => Awaitable<U>): Awaitable<U> {
  return isPromise(value) ? value.then(next) : next(value);
}

/** Runs a step of cleaning up, whose failure must not hide the outcome of the work. */
export async function quietly(step: () => unknown): Promise<void> {
  try {
    await step();
  } catch {}
}
