// One memory for any number of calls into `files`.
//
// Most of such a call is waiting: for a sender, a store, an upload or a preprocessor. Only one call
// is in the memory at a time. When another needs it, what the waiting one has there is copied out,
// and copied back to the same addresses before it goes on. That is some 200 KB for a usual call,
// where a memory of its own would take 2 MB and could never shrink.
import manifest from "../../generated/manifest.js";
import type { Call } from "./call.js";
import { type Component, Instance, memoryLost, type Tenancy, unloadable } from "./instance.js";
import { Memory } from "./memory.js";
import { Snapshot, type Span } from "./snapshot.js";

const { stackTop, staticsStart } = manifest.filesLayout;
/** A call that has more than this in the memory gets a moment to go on, before it is copied out. */
const LARGE_BYTES = 1 << 20;
const POLL_MS = 2;
/** A call is at work in the memory only from one microtask to the next few. */
const MICROTASK_POLLS = 32;
/** One that is at work there for so many turns of the event loop was cut off with its request. */
const DEAD_POLLS = 100;
const MAX_IDLE_INSTANCES = 64;

/** A call that has a place in an arena. */
export class Tenant {
  /** What it has in the memory, while another call is there. */
  snapshot: Snapshot | undefined;
  /** Tells the parts of the memory that it uses, while it waits there. */
  spans: () => Span[] = () => [];
  isLost = false;

  /** Gives it up. If it is not dead after all, it fails when it tries to go on. */
  abandon(): void {
    this.isLost = true;
    this.snapshot = undefined;
  }
}

export class Arena<Exports, C extends Call> {
  /** Calls under way. */
  tenants = 0;
  readonly #component: Component<C>;
  readonly #memory: Memory;
  readonly #idle: Instance<Exports, C>[] = [];
  /** The statics as each call finds them. With them the heap is empty. */
  #statics: Uint8Array | undefined;
  #resident: Tenant | undefined;
  /** Set while the resident computes. It is new each time, so that a waiter can tell progress. */
  #workNumber: number | undefined;
  #workCount = 0;

  constructor(component: Component<C>, maxBytes: number) {
    this.#component = component;
    this.#memory = new Memory(manifest.initialPages[component.name], maxBytes);
  }

  async run<T>(
    module: WebAssembly.Module,
    tenant: Tenant,
    call: C,
    work: (exports: Exports) => T,
  ): Promise<Awaited<T>> {
    let instance: Instance<Exports, C> | undefined;
    const wait: Tenancy["wait"] = async (answer) => {
      this.#workNumber = undefined;
      try {
        return await answer;
      } finally {
        if (!this.#tryEnter(tenant)) await this.#enter(tenant);
      }
    };
    this.tenants++;
    try {
      if (!this.#tryEnter(tenant)) await this.#enter(tenant);
      const own = this.#freshInstance(module);
      instance = own;
      tenant.spans = () => spansOf(own);
      return await own.run(call, { wait }, work);
    } finally {
      this.tenants--;
      if (this.#resident === tenant) [this.#resident, this.#workNumber] = [undefined, undefined];
      // Its handles are dropped before another call gets it.
      await call.end();
      if (instance?.broken === false && this.#idle.length < MAX_IDLE_INSTANCES)
        this.#idle.push(instance);
    }
  }

  #freshInstance(module: WebAssembly.Module): Instance<Exports, C> {
    const instance = this.#idle.pop() ?? this.#instantiate(module);
    this.#statics ??= this.#memory.bytes.slice(staticsStart, instance.extent[1]);
    this.#memory.bytes.set(this.#statics, staticsStart);
    instance.asyncify?.reset();
    return instance;
  }

  /** Synchronous, since instantiating writes to the memory, which must not change hands meanwhile. */
  #instantiate(module: WebAssembly.Module): Instance<Exports, C> {
    const instance = new Instance<Exports, C>(this.#component, this.#memory);
    try {
      return instance.start(new WebAssembly.Instance(module, instance.imports));
    } catch (error) {
      unloadable(error);
    }
  }

  /** Waits for the memory by polling, since in a Worker one request must not wake another. */
  async #enter(tenant: Tenant): Promise<void> {
    for (let polls = 0; polls < MICROTASK_POLLS; polls++) {
      await undefined;
      if (this.#tryEnter(tenant)) return;
    }
    for (let polls = 0, seen = this.#workNumber; ; seen = this.#workNumber) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      polls = seen !== undefined && seen === this.#workNumber ? polls + 1 : 0;
      if (polls >= DEAD_POLLS) {
        this.#resident?.abandon();
        this.#workNumber = undefined;
      }
      if (this.#tryEnter(tenant, Number.POSITIVE_INFINITY)) return;
    }
  }

  /** Moves in, unless a call is at work here or would have more than `maxBytes` copied out. */
  #tryEnter(tenant: Tenant, maxBytes = LARGE_BYTES): boolean {
    if (tenant.isLost) throw memoryLost();
    const resident = this.#resident;
    if (resident !== tenant) {
      if (this.#workNumber !== undefined) return false;
      if (resident && !resident.isLost) {
        const spans = resident.spans();
        if (spans.reduce((sum, [start, end]) => sum + end - start, 0) > maxBytes) return false;
        resident.snapshot = new Snapshot(this.#memory.bytes, spans);
      }
      tenant.snapshot?.restore(this.#memory.bytes);
      tenant.snapshot = undefined;
      this.#resident = tenant;
    }
    this.#workNumber = ++this.#workCount;
    return true;
  }
}

function spansOf<C extends Call>({ extent, asyncify }: Instance<unknown, C>): Span[] {
  const [stackEnd, heapEnd] = extent;
  const [slackStart, slackEnd] = asyncify?.slack ?? [heapEnd, heapEnd];
  return [
    [stackEnd, stackTop],
    [staticsStart, slackStart],
    [slackEnd, heapEnd],
  ];
}
