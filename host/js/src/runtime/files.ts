import type { Root } from "../../generated/files/files.js";
import world from "../../generated/files/world.js";
import { MIB } from "../bytes.js";
import type { CallOptions } from "../options.js";
import { FilesCall, type Host } from "./host.js";
import { imports } from "./imports.js";
import { runtimeOptions } from "./platform.js";
import { Pool, type Seat } from "./pool.js";
import { Stop } from "./stop.js";

export type Files = Root;

/**
 * What a call may wait for. Each lane can always seat one call, so that none starves, and none
 * waits for a call that waits for it.
 *
 * - `quick`: stores only
 * - `stream`: a sender, who may be slow, or a long copy
 * - `events`: a stream of events, which lasts as long as a model's answer
 * - `run`: an upload's run
 * - `model`: the converter, or an upload that a call in another lane processes
 * - `convert`: the converter
 * - `preprocess`: a host's preprocessor, which may itself call `convert`
 */
export type Lane = "quick" | "stream" | "events" | "run" | "model" | "convert" | "preprocess";

const CONVERTING: Lane[] = ["run", "convert", "preprocess"];

/** What a call's instance comes to hold: its stack, and a few transfers. */
const USUAL_BYTES = 4 * MIB;

function admits({ lane }: Seat<Lane>, holders: Seat<Lane>[]): boolean {
  const { callMemoryBytes, maxRuns } = runtimeOptions();
  const inLane = holders.filter((seat) => seat.lane === lane).length;
  if (inLane === 0) return true;
  // A conversion's time runs from when it is seated, so it must not wait long for the converter.
  if (CONVERTING.includes(lane) && inLane >= maxRuns) return false;
  const sizes = holders.map(({ instance }) => Math.max(instance?.memoryBytes ?? 0, USUAL_BYTES));
  return sizes.reduce((sum, size) => sum + size, USUAL_BYTES) <= callMemoryBytes;
}

const pool = new Pool<Files, FilesCall, Lane>(
  { name: "files", world, suspends: true, imports },
  admits,
);

/** Calls one export of the `files` component. It must not compute anything that can throw. */
export type FilesWork<T> = (files: Files, call: FilesCall) => T;

export async function runFiles<T>(
  host: Host,
  lane: Lane,
  options: CallOptions,
  work: FilesWork<T>,
) {
  const stop = new Stop().followSignal(options.signal).follow(host.closing);
  const call = new FilesCall(host, stop, options.onProgress);
  try {
    const result = await pool.run(lane, call, (files) => work(files, call));
    // A stop cuts the wait for uploads short, so the result may lack one.
    if (lane === "model") stop.check();
    return result;
  } catch (error) {
    // The guest knows only that it was stopped; the reason holds the signal's.
    stop.check();
    throw error;
  } finally {
    stop.unlink();
  }
}
