import type * as wit from "../../generated/files/interfaces/satchel-files-types.js";
import { link, type World } from "../abi/link.js";
import { Asyncify, hasJspi, jspi } from "../abi/suspension.js";
import { SatchelError, toSatchelError } from "../errors.js";
import { toError } from "../outcome.js";
import type { Call } from "./call.js";
import type { Memory } from "./memory.js";
import { platform } from "./platform.js";
import { totals } from "./stats.js";

/** A component, and how to give it its imports. They act for the call that `current` returns. */
export interface Component<C extends Call> {
  name: "converter" | "extras" | "files" | "ocr" | "renderer" | "workbench";
  world: World;
  /** Whether its imports may return promises. */
  suspends: boolean;
  imports(current: () => C): object;
}

/** A call's hold on the memory that it runs in. */
export interface Tenancy {
  /** Waits for an import's answer and then for the memory. Rejects if that is lost for good. */
  wait<T>(answer: Promise<T>): Promise<T>;
}

const modules = new Map<string, WebAssembly.Module>();

/** Keeps modules and not their promises, which a Worker's requests could not share. */
export async function loadModule({ name, suspends }: Pick<Component<Call>, "name" | "suspends">) {
  const path = `${name}/${name}.${suspends && !hasJspi ? "asyncify" : "core"}.wasm`;
  const module = modules.get(path) ?? (await platform().loadModule(path).catch(unloadable));
  modules.set(path, module);
  return module;
}

export function unloadable(error: unknown): never {
  throw toSatchelError(error, "unavailable");
}

export const memoryLost = () =>
  new SatchelError("crashed", "The call was given up for dead, and has lost its memory.");

/** One instance of a component. It serves one call at a time. */
export class Instance<Exports, C extends Call> {
  /** After a trap its state is unknown, so it serves no further call. */
  broken = false;
  readonly asyncify: Asyncify | undefined;
  /** For the core module. */
  readonly imports: WebAssembly.Imports;
  readonly #name: Component<C>["name"];
  readonly #memory: Memory;
  readonly #bind: (core: WebAssembly.Exports) => unknown;
  #core!: WebAssembly.Exports;
  #exports!: Exports;
  #current: { call: C; tenancy: Tenancy } | undefined;

  /** The caller instantiates the core module, which writes to the memory, and then calls `start`. */
  constructor({ name, world, suspends, imports }: Component<C>, memory: Memory) {
    this.#name = name;
    this.#memory = memory;
    this.asyncify = suspends && !hasJspi ? new Asyncify() : undefined;
    const linked = link(
      world,
      imports(() => this.#current?.call as C),
      {
        memory: memory.wasm,
        suspension: suspends ? (this.asyncify ?? jspi) : undefined,
        wait: (answer) => this.#current?.tenancy.wait(answer) ?? answer,
      },
    );
    [this.imports, this.#bind] = [linked.imports, linked.bind];
  }

  start(core: WebAssembly.Instance): this {
    this.#core = core.exports;
    this.#exports = this.#bind(core.exports) as Exports;
    totals[`${this.#name}Instances`]++;
    return this;
  }

  get memoryBytes(): number {
    return this.#memory.size;
  }

  /** No byte of the memory below the first address or from the second on is in use. */
  get extent(): [stackEnd: number, heapEnd: number] {
    const address = (name: string) => (this.#core[name] as () => number)() >>> 0;
    return [address("satchel_stack_end"), address("satchel_heap_end")];
  }

  /** `work` calls one export, and does nothing that could throw by itself. */
  async run<T>(call: C, tenancy: Tenancy, work: (exports: Exports) => T): Promise<Awaited<T>> {
    this.#current = { call, tenancy };
    call.begin(this);
    try {
      return await work(this.#exports);
    } catch (thrown) {
      if (!(thrown instanceof Error)) throw toError(thrown as wit.Error);
      this.broken = true;
      const { code, message } = call.lastWords ?? {
        code: "crashed",
        message: `Satchel crashed: ${thrown.message}`,
      };
      throw new SatchelError(code, message, { cause: thrown });
    } finally {
      this.#current = undefined;
      this.#memory.count();
    }
  }
}
