// Which calls into `files` may start, so that those under way fit the memory.
import type { Tenant } from "./arena.js";
import { Gate } from "./gate.js";
import { runtimeOptions } from "./platform.js";

/**
 * What a call may wait for. Each lane always admits one call, so that none starves, and none
 * waits for a call that waits for it.
 *
 * - `quick`: stores only
 * - `lease`: the journal only, to keep a run from being taken over
 * - `stream`: a sender, who may be slow, or a long copy
 * - `events`: a stream of events, which lasts as long as a model's answer
 * - `run`: an upload's run
 * - `model`: the converter, or an upload that a call in another lane processes
 * - `convert`: the converter
 * - `preprocess`: a host's preprocessor, which may itself call `convert`
 */
export type Lane =
  "quick" | "lease" | "stream" | "events" | "run" | "model" | "convert" | "preprocess";

/** Where a call waits, and for which session, if for any. */
export interface Place {
  readonly lane: Lane;
  readonly sessionId?: string;
}

interface Entrant extends Place {
  readonly tenant: Tenant;
}

/** The memory that a call is assumed to hold until its snapshot tells more. */
const USUAL_BYTES = 128 << 10;
/** A session with this many calls in one lane counts as busy. */
const BUSY_CALLS = 3;
// Busy sessions and slow senders may fill only a part of the memory, which leaves room for others.
const BUSY_SHARE = 0.5;
const SENDER_SHARE = 0.75;

function admits({ lane, sessionId }: Entrant, holders: Entrant[]): boolean {
  const { waitingMemoryBytes, maxRuns } = runtimeOptions();
  const inLane = holders.filter((holder) => holder.lane === lane);
  if (inLane.length === 0) return true;
  // A conversion's time runs from when it is admitted, so it must not wait long for the converter.
  if ((lane === "convert" || lane === "preprocess") && inLane.length >= maxRuns) return false;
  const isBusy = inLane.filter((holder) => holder.sessionId === sessionId).length >= BUSY_CALLS;
  const share = isBusy ? BUSY_SHARE : lane === "stream" ? SENDER_SHARE : 1;
  const sizes = holders.map(({ tenant }) => Math.max(tenant.snapshot?.size ?? 0, USUAL_BYTES));
  return sizes.reduce((sum, size) => sum + size, 0) < waitingMemoryBytes * share;
}

export const lanes = new Gate<Entrant>({
  admits,
  laneOf: ({ lane, sessionId }) => `${lane} ${sessionId}`,
  onSilent: ({ tenant }) => tenant.abandon(),
});
