/** Room for the locals of every frame that is unwound. Pages that stay untouched cost nothing. */
const STACK_BYTES = 512 << 10;
const HEADER_BYTES = 8;
const UNWINDING = 1;
const REWINDING = 2;

type CoreFunction = (...values: unknown[]) => unknown;

interface Instrumented {
  memory: WebAssembly.Memory;
  cabi_realloc(old: number, oldSize: number, align: number, size: number): number;
  asyncify_get_state(): number;
  asyncify_start_unwind(data: number): void;
  asyncify_stop_unwind(): void;
  asyncify_start_rewind(data: number): void;
  asyncify_stop_rewind(): void;
}

/** JSPI's two functions, for one instance of a module that wasm-opt's Asyncify has rewritten. */
export class Asyncify {
  #core!: Instrumented;
  #data = 0;
  /** An import's promise while the stack is unwound, then its value. */
  #answer: unknown;

  /** Stands in for the global `WebAssembly` in jco's bindings. */
  readonly namespace: typeof WebAssembly;

  constructor() {
    const suspending = (call: CoreFunction) => this.#suspending(call);
    this.namespace = Object.assign(Object.create(WebAssembly), {
      // Called with `new`, which an arrow function cannot be.
      Suspending: function Suspending(call: CoreFunction) {
        return suspending(call);
      },
      promising: (call: CoreFunction) => this.#promising(call),
    });
  }

  attach(exports: WebAssembly.Exports): void {
    this.#core = exports as unknown as Instrumented;
  }

  #suspending(call: CoreFunction): CoreFunction {
    return (...values) => {
      if (this.#core.asyncify_get_state() === REWINDING) {
        this.#core.asyncify_stop_rewind();
        return this.#answer;
      }
      this.#answer = call(...values);
      this.#core.asyncify_start_unwind(this.#data);
      return 0;
    };
  }

  #promising(call: CoreFunction): CoreFunction {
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
