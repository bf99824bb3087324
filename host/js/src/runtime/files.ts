import type { Root } from "../../generated/files/files.js";
import world from "../../generated/files/world.js";
import { MIB } from "../bytes.js";
import type { CallOptions } from "../options.js";
import { Arena, Tenant } from "./arena.js";
import { Gate } from "./gate.js";
import { FilesCall, type Host } from "./host.js";
import { imports } from "./imports.js";
import { type Component, loadModule } from "./instance.js";
import { runtimeOptions } from "./platform.js";
import { Stop } from "./stop.js";

export type Files = Root;

/**
 * What a call may wait for. Each lane can always seat one call, so that none starves, and none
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

interface Seat extends Place {
  readonly tenant: Tenant;
}

/** What a call is taken to hold until more is known. */
const USUAL_BYTES = 128 << 10;
/** So many calls of a session in one lane are not to blame for a shortage. */
const FAIR_SHARE = 3;
/** Enough for one call that holds the largest AG-UI event a few times over. */
const ARENA_BYTES = 256 * MIB;

/** Senders and busy sessions stop short of the bound, which leaves room for the others. */
function admits({ lane, sessionId }: Seat, holders: Seat[]): boolean {
  const { waitingMemoryBytes, maxRuns } = runtimeOptions();
  const inLane = holders.filter((seat) => seat.lane === lane);
  if (inLane.length === 0) return true;
  // A conversion's time runs from when it is seated, so it must not wait long for the converter.
  if ((lane === "convert" || lane === "preprocess") && inLane.length >= maxRuns) return false;
  const isBusy = inLane.filter((seat) => seat.sessionId === sessionId).length >= FAIR_SHARE;
  const share = isBusy ? 0.5 : lane === "stream" ? 0.75 : 1;
  const sizes = holders.map(({ tenant }) => Math.max(tenant.snapshot?.size ?? 0, USUAL_BYTES));
  return sizes.reduce((sum, size) => sum + size, 0) < waitingMemoryBytes * share;
}

const component: Component<FilesCall> = { name: "files", world, suspends: true, imports };
const arenas: Arena<Files, FilesCall>[] = [];
const gate = new Gate<Seat>({
  admits,
  laneOf: ({ lane, sessionId }) => `${lane} ${sessionId}`,
  onSilent: ({ tenant }) => tenant.abandon(),
});

/** The one with the fewest calls. Where there is room for several, fewer calls are copied out. */
function chooseArena(): Arena<Files, FilesCall> {
  const { callMemoryBytes } = runtimeOptions();
  const count = Math.max(1, Math.floor(callMemoryBytes / ARENA_BYTES));
  if (arenas.length < count && arenas.every(({ tenants }) => tenants > 0))
    arenas.push(new Arena(component, callMemoryBytes / count));
  return arenas.reduce((best, arena) => (arena.tenants < best.tenants ? arena : best));
}

export const loadFiles = () => loadModule(component);

/** Calls one export of the `files` component. It must not compute anything that can throw. */
export type FilesWork<T> = (files: Files, call: FilesCall) => T;

export async function runFiles<T>(
  host: Host,
  place: Place,
  options: CallOptions,
  work: FilesWork<T>,
) {
  const stop = new Stop().followSignal(options.signal).follow(host.closing);
  const call = new FilesCall(host, stop, options.onProgress);
  const tenant = new Tenant();
  let leave: (() => void) | undefined;
  try {
    leave = await gate.enter({ ...place, tenant }, stop);
    const module = await loadFiles();
    const result = await chooseArena().run(module, tenant, call, (files) => work(files, call));
    // A stop cuts the wait for uploads short, so the result may lack one.
    if (place.lane === "model") stop.check();
    return result;
  } catch (error) {
    // The guest knows only that it was stopped; the reason holds the signal's.
    stop.check();
    throw error;
  } finally {
    leave?.();
    stop.unlink();
  }
}
