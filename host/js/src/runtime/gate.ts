import { platform } from "./platform.js";
import type { Stop } from "./stop.js";

const HEARTBEAT_MS = 1000;
/** A holder is given up when its heartbeat has been missed this often in a row. */
const MISSED_BEATS = 5;
/** A waiter that cannot be woken looks ever less often whether its turn has come, down to this. */
const LONGEST_POLL_MS = 16;

interface Ticket<Claim> {
  readonly claim: Claim;
  wake?: () => void;
  beats: number;
}

/** Who may pass a gate. */
export interface Policy<Claim> {
  admits(claim: Claim, holders: Claim[]): boolean;
  /** Claims in one lane pass in the order in which they came. */
  laneOf(claim: Claim): unknown;
  /** Hears of a holder that is given up for dead. */
  onSilent?(claim: Claim): void;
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
    const ticket: Ticket<Claim> = { claim, beats: 0 };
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
      await this.#turnOf(ticket, stop);
    } catch (reason) {
      leave();
      throw reason;
    }
    return leave;
  }

  /**
   * In a busy Worker, code that one request wakes may go on as a part of that request, where its
   * own body and storage are out of reach. So there a waiter is woken only by its own timer.
   */
  async #turnOf(ticket: Ticket<Claim>, stop: Stop): Promise<void> {
    for (let poll = 1; this.#waiting.has(ticket); poll = Math.min(poll * 2, LONGEST_POLL_MS)) {
      const woken = new Promise<void>((resolve) => {
        if (platform().bindsIoToRequests) setTimeout(resolve, poll);
        else ticket.wake = resolve;
      });
      await stop.race(woken);
    }
  }

  #remove(ticket: Ticket<Claim>): void {
    this.#holders.delete(ticket);
    this.#waiting.delete(ticket);
    this.#advance();
  }

  #advance(): void {
    const blocked = new Set<unknown>();
    const holders = [...this.#holders].map(({ claim }) => claim);
    for (const ticket of this.#waiting) {
      const lane = this.#policy.laneOf(ticket.claim);
      if (blocked.has(lane)) continue;
      if (this.#policy.admits(ticket.claim, holders)) {
        this.#waiting.delete(ticket);
        this.#holders.add(ticket);
        holders.push(ticket.claim);
        ticket.wake?.();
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
      if (missed < MISSED_BEATS) continue;
      this.#policy.onSilent?.(holder.claim);
      this.#remove(holder);
    }
  }
}
