import type { Root } from "../../generated/converter/converter.js";
import type * as wit from "../../generated/converter/interfaces/exports/satchel-files-preprocessor.js";
import world from "../../generated/converter/world.js";
import type { World } from "../abi/link.js";
import type { Call } from "./call.js";
import { type Component, loadModule } from "./instance.js";
import { runtimeOptions } from "./platform.js";
import { Pool } from "./pool.js";
import { monitor } from "./resources.js";
import { hasJspi } from "./stats.js";

type Process = wit.Preprocessor["process"];

/** The converter's exports. A preprocessor of its own is known by its address. */
export interface Converter {
  batch: Root["batch"];
  cells: Root["cells"];
  pages: Root["pages"];
  prepare: Root["prepare"];
  preprocessor: {
    preprocessors(): number[];
    process(address: number, ...values: Parameters<Process>): ReturnType<Process>;
  };
}

const suspendingPool = new Pool(() => runtimeOptions().maxConverters);
const blockingPool = new Pool(() => 1);

/** Runs one export of a component that parses files, in the form that its call `suspends` for. */
export function runnerOf<Exports>(name: Component<Call>["name"], world: World, more = {}) {
  // It gets no function that would open a session: only what it is handed.
  const imports = (current: () => Call) => ({ monitor: monitor(current), ...more });
  const suspending: Component<Call> = { name, world, suspends: true, imports };
  const blocking = { ...suspending, suspends: false };
  return <T>(call: Call, work: (exports: Exports) => T) =>
    call.suspends
      ? suspendingPool.run(suspending, call, work)
      : blockingPool.run(blocking, call, work);
}

const run = runnerOf<Converter>("converter", world);

/**
 * Runs one export of the converter. Asyncify slows all code down, so a call that `mayBlock`
 * because nothing in it waits gets the module without it.
 */
export function runConverter<T>(call: Call, work: (converter: Converter) => T, mayBlock = false) {
  call.suspends = hasJspi || !mayBlock;
  return run(call, work);
}

/** Compiles the module that such a call will need. */
export const loadConverter = (mayBlock = false) =>
  loadModule({ name: "converter", suspends: !mayBlock });
