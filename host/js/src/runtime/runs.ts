import { SatchelError } from "../errors.js";
import type { Progress } from "../options.js";
import type { Owner } from "../stores/types.js";
import { RunTurn } from "./run-turn.js";
import { Stop } from "./stop.js";

/** The status of a `cancelled` that tells the guest: only the caller has left. */
const CALLER_LEFT = 499;

/** How often a lease is renewed, as `wit/leases.wit` asks. */
const RENEW_MS = 1000;

/** Answers whether a run is to go on. It never rejects. */
export type Renew = (run: Owner) => Promise<boolean>;

/** The right to work on one upload. */
export interface Run {
  readonly stop: Stop;
  readonly turn: RunTurn;
  report(progress: Progress): void;
  end(): void;
}

interface Claim {
  readonly stop: Stop;
  readonly turn: RunTurn;
  readonly ended: Promise<void>;
  progress: Progress;
}

const keyOf = ({ sessionId, uploadId }: Owner) => `${sessionId}/${uploadId}`;

/** The uploads of one set of stores that are being processed, or wait for their turn. */
export class Runs {
  readonly #claims = new Map<string, Claim>();
  readonly #watchers = new Set<{ key: string; listener: (progress: Progress) => void }>();
  readonly #onIdle: () => void;
  readonly #renew: Renew | undefined;
  #hostId: string | undefined;
  #closed = false;

  /** `onIdle` hears when a run has begun to wait without a seat. Shared stores need `renew`. */
  constructor(onIdle = () => {}, renew?: Renew) {
    this.#onIdle = onIdle;
    this.#renew = renew;
  }

  /** Tells these runs from another process's. A Worker's global scope has no random bytes. */
  get hostId(): string {
    this.#hostId ??= crypto.randomUUID();
    return this.#hostId;
  }

  /** How many runs neither have a seat nor want one now. */
  get idleCount(): number {
    return [...this.#claims.values()].filter(({ turn }) => turn.isIdle).length;
  }

  /** None if another call holds or awaits this upload's run, or if it is stopped while it waits. */
  async begin(owner: Owner, alone: boolean, caller: Stop): Promise<Run | undefined> {
    this.#checkWanted(caller);
    const key = keyOf(owner);
    if (this.#claims.has(key)) return undefined;
    const stop = new Stop();
    const unfollow = caller.subscribe(({ code, message }) =>
      stop.trigger(new SatchelError(code, message, { status: CALLER_LEFT })),
    );
    const turn = new RunTurn({ sessionId: owner.sessionId, alone }, stop, this.#onIdle);
    let announceEnd = () => {};
    const ended = new Promise<void>((resolve) => {
      announceEnd = resolve;
    });
    const claim: Claim = { stop, turn, ended, progress: { stage: "queued", done: 0, total: 0 } };
    this.#claims.set(key, claim);
    const end = () => {
      this.#claims.delete(key);
      unfollow();
      turn.end();
      announceEnd();
    };
    try {
      await turn.begin();
    } catch {
      end();
      this.#checkWanted(caller);
      return undefined;
    }
    const report = (progress: Progress) => {
      claim.progress = progress;
      for (const watcher of this.#watchers) if (watcher.key === key) watcher.listener(progress);
    };
    report({ stage: "converting", done: 0, total: 0 });
    if (this.#renew) keepLeased(owner, claim, this.#renew);
    return { stop, turn, report, end };
  }

  async stop(owner: Owner): Promise<void> {
    const claim = this.#claims.get(keyOf(owner));
    if (claim) await cancel(claim);
  }

  progress(owner: Owner): Progress | undefined {
    return this.#claims.get(keyOf(owner))?.progress;
  }

  /** Tells of an upload's progress, whichever call runs it. Returns the function that ends this. */
  watch(owner: Owner, listener: (progress: Progress) => void): () => void {
    const watcher = { key: keyOf(owner), listener };
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /** Stops all runs, and refuses new ones. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#claims.values()].map(cancel));
  }

  /** Throws `unavailable`. After `cancelled` the guest would think one run stopped, and ask again. */
  #checkWanted(caller: Stop): void {
    if (this.#closed || caller.triggered) throw shuttingDown();
  }
}

function keepLeased(owner: Owner, claim: Claim, renew: Renew): void {
  let isRenewing = false;
  const timer = setInterval(async () => {
    if (isRenewing) return;
    isRenewing = true;
    if (!(await renew(owner))) await cancel(claim);
    isRenewing = false;
  }, RENEW_MS);
  claim.ended.then(() => clearInterval(timer));
}

function cancel({ stop, ended }: Claim): Promise<void> {
  stop.trigger(new SatchelError("cancelled", "Processing was stopped."));
  return ended;
}

export const shuttingDown = () =>
  new SatchelError("unavailable", "Satchel is shutting down.", { status: 503 });
