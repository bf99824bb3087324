import type { Stop } from "./stop.js";

const HEARTBEAT_MS = 1000;
/** A holder is given up when its heartbeat has been missed this often in a row. */
const MISSED_BEATS = 5;

interface Ticket<Claim> {
  readonly claim: Claim;
  readonly admit: () => void;
  beats: number;
}

/** Who may pass a gate. */
export interface Policy<Claim> {
  admits(claim: Claim, holders: Claim[]): boolean;
  /** Claims in one lane pass in the order in which they came. */
  laneOf(claim: Claim): unknown;
}

/**
 * A queue for something that all requests of an isolate share.
 *
 * When a Worker's request is cut off, its promises never settle and its `finally` blocks never
 * run. So each ticket keeps a timer going, which dies with its request, and those who wait take
 * the place of a holder whose timer has stopped.
 */
export class Gate<Claim> {
  readonly #policy: Policy<Claim>;
  readonly #holders = new Set<Ticket<Claim>>();
  readonly #waiting = new Set<Ticket<Claim>>();

  constructor(policy: Policy<Claim>) {
    this.#policy = policy;
  }

  /** Waits for a turn, and returns the function that ends it. */
  async enter(claim: Claim, stop: Stop): Promise<() => void> {
    stop.check();
    let admit = () => {};
    const admitted = new Promise<void>((resolve) => {
      admit = resolve;
    });
    const ticket = { claim, admit, beats: 0 };
    const watched = new Map<Ticket<Claim>, { beats: number; missed: number }>();
    const heartbeat = setInterval(() => {
      ticket.beats++;
      if (this.#waiting.has(ticket)) this.#evictSilent(watched);
    }, HEARTBEAT_MS);
    const leave = () => {
      clearInterval(heartbeat);
      this.#remove(ticket);
    };
    this.#waiting.add(ticket);
    this.#advance();
    try {
      await stop.race(admitted);
    } catch (reason) {
      leave();
      throw reason;
    }
    return leave;
  }

  #remove(ticket: Ticket<Claim>): void {
    this.#holders.delete(ticket);
    this.#waiting.delete(ticket);
    this.#advance();
  }

  #advance(): void {
    const blocked = new Set<unknown>();
    for (const ticket of this.#waiting) {
      const lane = this.#policy.laneOf(ticket.claim);
      if (blocked.has(lane)) continue;
      const holders = [...this.#holders].map(({ claim }) => claim);
      if (this.#policy.admits(ticket.claim, holders)) {
        this.#waiting.delete(ticket);
        this.#holders.add(ticket);
        ticket.admit();
      } else {
        blocked.add(lane);
      }
    }
  }

  /** Counts beats and not time, since no timer fires while wasm runs. */
  #evictSilent(watched: Map<Ticket<Claim>, { beats: number; missed: number }>): void {
    for (const holder of [...this.#holders]) {
      const seen = watched.get(holder);
      const missed = seen?.beats === holder.beats ? seen.missed + 1 : 0;
      watched.set(holder, { beats: holder.beats, missed });
      if (missed >= MISSED_BEATS) this.#remove(holder);
    }
  }
}
