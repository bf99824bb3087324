import type { Root } from "../../generated/converter/converter.js";
import type * as wit from "../../generated/converter/interfaces/exports/satchel-files-preprocessor.js";
import world from "../../generated/converter/world.js";
import type { Call } from "./call.js";
import type { Component } from "./instance.js";
import { runtimeOptions } from "./platform.js";
import { Pool } from "./pool.js";
import { monitor } from "./resources.js";
import { hasJspi } from "./stats.js";

type Process = wit.Preprocessor["process"];

/** The converter's exports. A preprocessor of its own is known by its address. */
export interface Converter {
  prepare: Root["prepare"];
  preprocessor: {
    preprocessors(): number[];
    process(address: number, ...values: Parameters<Process>): ReturnType<Process>;
  };
}

// The converter gets no function that would open a session: only what it is handed.
const imports = (current: () => Call) => ({ monitor: monitor(current) });

function runnerOf(suspends: boolean, pool: Pool) {
  const component: Component<Call> = { name: "converter", world, suspends, imports };
  return <T>(call: Call, work: (converter: Converter) => T) => pool.run(component, call, work);
}

const suspending = runnerOf(true, new Pool(() => runtimeOptions().maxConverters));
const blocking = runnerOf(false, new Pool(() => 1));

/**
 * Runs one export of the converter. Asyncify slows all code down, so a call that `mayBlock`
 * because nothing in it waits gets the module without it.
 */
export function runConverter<T>(call: Call, work: (converter: Converter) => T, mayBlock = false) {
  call.suspends = hasJspi || !mayBlock;
  return (call.suspends ? suspending : blocking)(call, work);
}
