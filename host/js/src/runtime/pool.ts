import manifest from "../../generated/manifest.js";
import type { Call } from "./call.js";
import { Gate } from "./gate.js";
import { type Component, Instance, loadModule, memoryLost, unloadable } from "./instance.js";
import { Memory } from "./memory.js";
import { runtimeOptions } from "./platform.js";

/** A memory, and the instance that has it now. */
interface Slot {
  readonly memory: Memory;
  isUsed: boolean;
  tenant?: { component: Component<Call>; instance: Instance<unknown, Call> };
}

interface Seat {
  slot?: Slot;
}

/**
 * A few large memories, in which the components that parse files take turns. A call keeps one until
 * it ends. The next call gets the same instance, unless that has trapped or is of another component:
 * then the memory is wiped for a new one.
 */
export class Pool {
  readonly #gate: Gate<Seat>;
  readonly #free: Slot[] = [];

  constructor(size: () => number) {
    this.#gate = new Gate({
      laneOf: () => "all",
      admits: (_, holders) => holders.length < size(),
      onSilent: (seat) => {
        if (seat.slot) seat.slot.tenant = undefined;
        this.#release(seat);
      },
    });
  }

  async run<Exports, T>(
    component: Component<Call>,
    call: Call,
    work: (exports: Exports) => T,
  ): Promise<Awaited<T>> {
    const seat: Seat = {};
    const leave = await this.#gate.enter(seat, call.stop);
    const unlessLost = <Answer>(answer: Answer) => {
      if (!seat.slot) throw memoryLost();
      return answer;
    };
    try {
      seat.slot = this.#take(component);
      const { tenant } = seat.slot;
      const isReady = tenant?.component === component && !tenant.instance.broken;
      const instance = isReady ? tenant.instance : await instantiateIn(seat.slot, component);
      const tenancy = { wait: <Answer>(answer: Promise<Answer>) => answer.then(unlessLost) };
      return await instance.run(call, tenancy, work as (exports: unknown) => T);
    } finally {
      await call.end();
      this.#release(seat);
      leave();
    }
  }

  #take(component: Component<Call>): Slot {
    const ready = this.#free.findLastIndex(({ tenant }) => tenant?.component === component);
    const [slot] = this.#free.splice(ready, 1);
    const initialPages = manifest.initialPages[component.name];
    return (
      slot ?? { memory: new Memory(initialPages, runtimeOptions().maxMemoryBytes), isUsed: false }
    );
  }

  #release(seat: Seat): void {
    if (seat.slot) this.#free.push(seat.slot);
    seat.slot = undefined;
  }
}

async function instantiateIn(
  slot: Slot,
  component: Component<Call>,
): Promise<Instance<unknown, Call>> {
  const module = await loadModule(component);
  slot.tenant = undefined;
  if (slot.isUsed) slot.memory.wipe(manifest.initialPages[component.name]);
  slot.isUsed = true;
  const instance = new Instance(component, slot.memory);
  instance.start(await WebAssembly.instantiate(module, instance.imports).catch(unloadable));
  slot.tenant = { component, instance };
  return instance;
}
