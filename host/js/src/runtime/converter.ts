import { instantiate, type Root } from "../../generated/converter/converter.js";
import type { Call } from "./call.js";
import type { Component } from "./instance.js";
import { platform, runtimeOptions } from "./platform.js";
import { Pool } from "./pool.js";
import { Folder, monitor, Sink, Source } from "./resources.js";
import { hasJspi } from "./stats.js";

export type Converter = Root;

/** The converter gets no function that would open a session: only what it is handed. */
function imports(current: () => Call) {
  return {
    "satchel:files/monitor": monitor(current),
    "satchel:files/upload-source": { Source },
    "satchel:files/workspace": { Folder, Sink },
  };
}

type Imports = ReturnType<typeof imports>;
type ConverterComponent = Component<Root, Imports, Call>;

function poolOf(suspends: boolean, bindings: () => typeof instantiate | undefined) {
  const component: ConverterComponent = {
    name: "converter",
    suspends,
    imports,
    // jco's types put versions in the names of the imports, and its code does not.
    instantiate: (...values) =>
      (bindings() as unknown as ConverterComponent["instantiate"])(...values),
  };
  const seats = () => (suspends ? runtimeOptions().maxConverters : 1);
  return new Pool(component, (_, holders) => holders.length < seats());
}

const suspending = poolOf(true, () => instantiate);
const blocking = poolOf(false, () => platform().blockingConverter);

/**
 * Runs one export of the converter. Asyncify slows all code down, so a call that `mayBlock`
 * because nothing in it waits gets the module without it.
 */
export function runConverter<T>(call: Call, work: (converter: Converter) => T, mayBlock = false) {
  call.suspends = hasJspi || !mayBlock;
  return (call.suspends ? suspending : blocking).run("converter", call, work);
}
