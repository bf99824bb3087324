import type { Root } from "../../generated/converter/converter.js";
import type * as wit from "../../generated/converter/interfaces/exports/satchel-files-preprocessor.js";
import world from "../../generated/converter/world.js";
import { hasJspi } from "../abi/suspension.js";
import type { Call } from "./call.js";
import { loadModule } from "./instance.js";
import { runnerOf } from "./runner.js";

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
