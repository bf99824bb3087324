// The two ways in which a core module can wait for a promise.
import { isPromise } from "../awaitable.js";
import type { CoreFunction } from "./guest.js";

/** Room for the locals of every frame that is unwound. Pages that stay untouched cost nothing. */
const STACK_BYTES = 512 << 10;
const HEADER_BYTES = 8;
const UNWINDING = 1;
const REWINDING = 2;

export interface Suspension {
  /** Makes an import that may return a promise. */
  suspending(call: CoreFunction): unknown;
  /** Makes an export that returns one. */
  promising(call: CoreFunction): CoreFunction;
  attach?(core: WebAssembly.Exports): void;
}

interface Jspi {
  Suspending: new (call: CoreFunction) => unknown;
  promising(call: CoreFunction): CoreFunction;
}

/** Whether the runtime has JavaScript Promise Integration. */
export const hasJspi = "Suspending" in WebAssembly && "promising" in WebAssembly;

/** For runtimes that have JSPI. */
export const jspi: Suspension = {
  suspending: (call) => new (WebAssembly as unknown as Jspi).Suspending(call),
  promising: (call) => (WebAssembly as unknown as Jspi).promising(call),
};

interface Instrumented {
  memory: WebAssembly.Memory;
  cabi_realloc(old: number, oldSize: number, align: number, size: number): number;
  asyncify_get_state(): number;
  asyncify_start_unwind(data: number): void;
  asyncify_stop_unwind(): void;
  asyncify_start_rewind(data: number): void;
  asyncify_stop_rewind(): void;
}

/** For runtimes without JSPI. It serves one instance of a module that wasm-opt's Asyncify has rewritten. */
export class Asyncify implements Suspension {
  #core!: Instrumented;
  #data = 0;
  /** An import's promise while the stack is unwound, then its value. */
  #answer: unknown;

  attach(core: WebAssembly.Exports): void {
    this.#core = core as unknown as Instrumented;
  }

  /** Forgets its stack, which has gone with the rest of the heap. */
  reset(): void {
    this.#data = 0;
  }

  /** The part of its stack that an unwound call does not use. */
  get slack(): [start: number, end: number] {
    const used = new DataView(this.#core.memory.buffer).getUint32(this.#data, true);
    return [used, this.#data + STACK_BYTES];
  }

  suspending(call: CoreFunction): CoreFunction {
    return (...values) => {
      if (this.#core.asyncify_get_state() === REWINDING) {
        this.#core.asyncify_stop_rewind();
        return this.#answer;
      }
      const answer = call(...values);
      if (!isPromise(answer)) return answer;
      this.#answer = answer;
      this.#core.asyncify_start_unwind(this.#data);
      return 0;
    };
  }

  promising(call: CoreFunction): CoreFunction {
    return async (...values) => {
      this.#data ||= this.#allocateStack();
      let result = call(...values);
      while (this.#core.asyncify_get_state() === UNWINDING) {
        this.#core.asyncify_stop_unwind();
        this.#answer = await this.#answer;
        this.#core.asyncify_start_rewind(this.#data);
        result = call(...values);
      }
      return result;
    };
  }

  #allocateStack(): number {
    const data = this.#core.cabi_realloc(0, 0, 8, STACK_BYTES) >>> 0;
    new Uint32Array(this.#core.memory.buffer, data, 2).set([
      data + HEADER_BYTES,
      data + STACK_BYTES,
    ]);
    return data;
  }
}
