import type { World } from "../abi/link.js";
import type { Call } from "./call.js";
import type { Component } from "./instance.js";
import { runtimeOptions } from "./platform.js";
import { Pool } from "./pool.js";
import { monitor } from "./resources.js";

const suspendingPool = new Pool(() => runtimeOptions().maxConverters);
const blockingPool = new Pool(() => 1);

/**
 * Makes the function that runs an export of a component that parses files. A call that `suspends`
 * gets the build of the component that can wait for promises.
 */
export function runnerOf<Exports>(name: Component<Call>["name"], world: World, moreImports = {}) {
  // It gets no function that would open a session: only what it is handed.
  const imports = (current: () => Call) => ({ monitor: monitor(current), ...moreImports });
  const suspending: Component<Call> = { name, world, suspends: true, imports };
  const blocking = { ...suspending, suspends: false };
  return <T>(call: Call, work: (exports: Exports) => T) =>
    call.suspends
      ? suspendingPool.run(suspending, call, work)
      : blockingPool.run(blocking, call, work);
}
