import { toSatchelError } from "../errors.js";
import type { Call } from "./call.js";
import { Gate, type Policy } from "./gate.js";
import { type Component, Instance } from "./instance.js";

/** A call's place in a pool. */
export interface Seat<Lane> {
  readonly lane: Lane;
  instance?: { readonly memoryBytes: number };
}

/**
 * Instances of one component. They are kept for good, since a dropped instance holds its memory
 * until a collection that nobody can force.
 */
export class Pool<Exports, C extends Call, Lane> {
  readonly #component: Component<C>;
  readonly #gate: Gate<Seat<Lane>>;
  readonly #idle: Instance<Exports, C>[] = [];

  constructor(component: Component<C>, admits: Policy<Seat<Lane>>["admits"]) {
    this.#component = component;
    this.#gate = new Gate({ admits, laneOf: ({ lane }) => lane });
  }

  async run<T>(lane: Lane, call: C, work: (exports: Exports) => T): Promise<Awaited<T>> {
    const seat: Seat<Lane> = { lane };
    const leave = await this.#gate.enter(seat, call.stop);
    let instance: Instance<Exports, C> | undefined;
    try {
      instance = this.#idle.pop() ?? (await this.#create());
      seat.instance = instance;
      return await instance.run(call, work);
    } finally {
      if (instance && !instance.broken) this.#idle.push(instance);
      leave();
    }
  }

  #create(): Promise<Instance<Exports, C>> {
    return Instance.create<Exports, C>(this.#component).catch((error) =>
      Promise.reject(toSatchelError(error, "unavailable")),
    );
  }
}
