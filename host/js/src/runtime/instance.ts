import type * as wit from "../../generated/files/interfaces/satchel-files-types.js";
import manifest from "../../generated/manifest.js";
import { link, type World } from "../abi/link.js";
import { Asyncify, jspi } from "../abi/suspension.js";
import { SatchelError } from "../errors.js";
import { toError } from "../outcome.js";
import type { Call } from "./call.js";
import { platform, runtimeOptions } from "./platform.js";
import { countMemory, hasJspi, totals } from "./stats.js";

const PAGE_BYTES = 1 << 16;

/** A component, and how to give it its imports. They act for the call that `current` returns. */
export interface Component<C extends Call> {
  name: "converter" | "files";
  world: World;
  /** Whether its imports may return promises. */
  suspends: boolean;
  imports(current: () => C): object;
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

  static async create<Exports, C extends Call>({ name, world, suspends, imports }: Component<C>) {
    const instance = new Instance<Exports, C>(manifest.initialPages[name]);
    const asyncify = suspends && !hasJspi ? new Asyncify() : undefined;
    const module = await load(`${name}/${name}.${asyncify ? "asyncify" : "core"}.wasm`);
    const host = imports(() => instance.#call as C);
    const suspension = suspends ? (asyncify ?? jspi) : undefined;
    instance.#exports = (await link(module, world, host, instance.#memory, suspension)) as Exports;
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
