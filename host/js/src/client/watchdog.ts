// Ends a request whose connection has gone silent. The platform would wait for many minutes.
import { SatchelError } from "../errors.js";

/** `setTimeout` takes any longer time for none. */
const LONGEST_MS = 2 ** 31 - 1;

export interface Watchdog {
  /** Aborts when the time is up, or with `outer`. */
  signal: AbortSignal;
  /** Starts the time anew. */
  feed(): void;
  end(): void;
}

export function watchdog(milliseconds: number, outer: AbortSignal | undefined): Watchdog {
  const controller = new AbortController();
  const { signal } = controller;
  const bark = () => controller.abort(new SatchelError("timeout", "The connection stalled."));
  const follow = () => controller.abort(outer?.reason);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const feed = () => {
    clearTimeout(timer);
    timer = setTimeout(bark, Math.min(milliseconds, LONGEST_MS));
  };
  const end = () => {
    clearTimeout(timer);
    outer?.removeEventListener("abort", follow);
  };
  outer?.addEventListener("abort", follow);
  feed();
  return { signal, feed, end };
}
