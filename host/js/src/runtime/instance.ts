import type * as wit from "../../generated/files/interfaces/satchel-files-types.js";
import manifest from "../../generated/manifest.js";
import { SatchelError } from "../errors.js";
import { toError } from "../outcome.js";
import { Asyncify } from "./asyncify.js";
import type { Call } from "./call.js";
import { platform, runtimeOptions } from "./platform.js";
import { countMemory, hasJspi, totals } from "./stats.js";

const PAGE_BYTES = 1 << 16;

/** A component, and how to give it its imports. They act for the call that `current` returns. */
export interface Component<Exports, Imports, C extends Call> {
  name: "converter" | "files";
  /** Whether its imports may return promises. */
  suspends: boolean;
  imports(current: () => C): Imports;
  instantiate(
    getModule: (path: string) => Promise<WebAssembly.Module>,
    imports: Imports,
    instantiateCore: (
      module: WebAssembly.Module,
      imports: WebAssembly.Imports,
    ) => Promise<WebAssembly.Instance>,
    options: { shim?: { globals: { WebAssembly: typeof WebAssembly } } },
  ): Exports | Promise<Exports>;
}

const modules = new Map<string, WebAssembly.Module>();

/** Keeps modules and not their promises, which a Worker's requests could not share. */
async function load(path: string): Promise<WebAssembly.Module> {
  const module = modules.get(path) ?? (await platform().loadModule(path));
  modules.set(path, module);
  return module;
}

/** One instance of a component. It serves one call at a time. */
export class Instance<Exports, C extends Call> {
  /** After a trap its memory is in an unknown state, so it serves no further call. */
  broken = false;
  readonly #memory: WebAssembly.Memory;
  #exports!: Exports;
  #call: C | undefined;
  #countedBytes = 0;

  private constructor(initial: number) {
    const maximum = Math.min(Math.floor(runtimeOptions().maxMemoryBytes / PAGE_BYTES), 1 << 16);
    this.#memory = new WebAssembly.Memory({ initial, maximum: Math.max(initial, maximum) });
  }

  static async create<Exports, Imports, C extends Call>(component: Component<Exports, Imports, C>) {
    const { name } = component;
    const instance = new Instance<Exports, C>(manifest.initialPages[name]);
    const asyncify = component.suspends && !hasJspi ? new Asyncify() : undefined;
    const main = await load(`${name}/${name}.${asyncify ? "asyncify" : "core"}.wasm`);
    instance.#exports = await component.instantiate(
      async (path) => (path === `${name}.core.wasm` ? main : load(`${name}/${path}`)),
      component.imports(() => instance.#call as C),
      async (module, imports) => {
        if (module !== main) return WebAssembly.instantiate(module, imports);
        const core = await WebAssembly.instantiate(main, {
          ...imports,
          host: { memory: instance.#memory },
        });
        asyncify?.attach(core.exports);
        return core;
      },
      { shim: asyncify && { globals: { WebAssembly: asyncify.namespace } } },
    );
    totals[`${name}Instances`]++;
    return instance;
  }

  get memoryBytes(): number {
    return this.#memory.buffer.byteLength;
  }

  /** `work` calls one export, and does nothing that could throw by itself. */
  async run<T>(call: C, work: (exports: Exports) => T): Promise<Awaited<T>> {
    this.#call = call;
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
      this.#call = undefined;
      countMemory(this.memoryBytes - this.#countedBytes);
      this.#countedBytes = this.memoryBytes;
      if (this.broken) countMemory(-this.#countedBytes);
      await call.end();
    }
  }
}
