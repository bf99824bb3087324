import type { Root } from "../../generated/files/files.js";
import world from "../../generated/files/world.js";
import { MIB } from "../bytes.js";
import type { CallOptions } from "../options.js";
import { Arena, Tenant } from "./arena.js";
import { FilesCall, type Host } from "./host.js";
import { imports } from "./imports.js";
import { type Component, loadModule } from "./instance.js";
import { lanes, type Place } from "./lanes.js";
import { runtimeOptions } from "./platform.js";
import { Stop } from "./stop.js";

export type Files = Root;

/** Enough for one call that holds the largest AG-UI event a few times over. */
const ARENA_BYTES = 256 * MIB;

const component: Component<FilesCall> = { name: "files", world, suspends: true, imports };
const arenas: Arena<Files, FilesCall>[] = [];

/** The arena with the fewest calls. If the memory allows several, fewer calls are copied out. */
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
    leave = await lanes.enter({ ...place, tenant }, stop);
    const module = await loadFiles();
    const result = await chooseArena().run(module, tenant, call, (files) => work(files, call));
    // A stop cuts the wait for uploads short, so the result may lack one.
    if (place.lane === "model") stop.check();
    return result;
  } catch (error) {
    // The guest knows only that it was stopped. This throws the real reason, if there is one.
    stop.check();
    throw error;
  } finally {
    leave?.();
    stop.unlink();
  }
}
