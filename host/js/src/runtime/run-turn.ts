// Whose turn it is to process an upload. A run needs one of `maxRuns` seats to compute. One that
// only waits, as for a host's preprocessor, steps aside and leaves its seat to another session.
import { quietly } from "../awaitable.js";
import { Gate } from "./gate.js";
import { runtimeOptions } from "./platform.js";
import type { Stop } from "./stop.js";

/** A run steps aside once it has waited this long. */
const ASIDE_MS = 50;

/** Whose run it is. */
export interface Claim {
  readonly sessionId: string;
  /** Set for a file that was being converted during a crash. It computes alone, so that it can be blamed. */
  readonly alone: boolean;
}

// All Durable Objects of an isolate share both gates, since a file that kills it ends all their runs.
const underWay = new Gate<Claim>({
  laneOf: ({ sessionId, alone }) => `${sessionId} ${alone}`,
  admits: ({ sessionId, alone }, holders) =>
    holders.filter((run) => run.sessionId === sessionId).length < runtimeOptions().maxRuns &&
    !(alone && holders.some((run) => run.alone)),
});
const seats = new Gate<Claim>({
  laneOf: () => "all",
  admits: ({ alone }, holders) =>
    holders.length < (alone ? 1 : runtimeOptions().maxRuns) && !holders.some((run) => run.alone),
});

/** One run's turn. */
export class RunTurn {
  /** Whether it neither has a seat nor wants one now. */
  isIdle = false;
  readonly #claim: Claim;
  readonly #stop: Stop;
  readonly #onIdle: () => void;
  #leave: (() => void) | undefined;
  #leaveSeat: (() => void) | undefined;
  #returning: Promise<void> | undefined;
  #parsers = 0;

  constructor(claim: Claim, stop: Stop, onIdle: () => void) {
    this.#claim = claim;
    this.#stop = stop;
    this.#onIdle = onIdle;
  }

  /** Rejects if the run is stopped while it waits. */
  async begin(): Promise<void> {
    const timer = setTimeout(() => this.#stepAside(), ASIDE_MS);
    this.#leave = await underWay.enter(this.#claim, this.#stop).finally(() => clearTimeout(timer));
    await this.#takeSeat();
  }

  end(): void {
    this.#leaveSeat?.();
    this.#leave?.();
    [this.#leaveSeat, this.#leave] = [undefined, undefined];
  }

  /** Waits for something that takes no seat. */
  async whileWaiting<T>(answer: Promise<T>): Promise<T> {
    const timer = setInterval(() => this.#stepAside(), ASIDE_MS);
    try {
      return await answer;
    } finally {
      clearInterval(timer);
      await this.#comeBack();
    }
  }

  /** Parses in the run's seat, even for a host's preprocessor that wraps the built-ins. */
  async whileParsing<T>(parse: () => Promise<T>): Promise<T> {
    this.#parsers++;
    try {
      await this.#comeBack();
      return await parse();
    } finally {
      this.#parsers--;
    }
  }

  #stepAside(): void {
    if (this.isIdle || this.#parsers > 0 || this.#returning) return;
    this.#leaveSeat?.();
    this.#leaveSeat = undefined;
    this.isIdle = true;
    this.#onIdle();
  }

  /** A run that is stopped needs no seat to end. */
  #comeBack(): Promise<void> | undefined {
    if (this.isIdle) {
      this.#returning = quietly(() => this.#takeSeat()).then(() => {
        this.#returning = undefined;
      });
    }
    return this.#returning;
  }

  async #takeSeat(): Promise<void> {
    this.isIdle = false;
    this.#leaveSeat = await seats.enter(this.#claim, this.#stop);
    // A preprocessor that outlives its run may come back after the end.
    if (!this.#leave) this.end();
  }
}
