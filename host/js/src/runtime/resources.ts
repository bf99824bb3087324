// The resources of the WIT, with the methods that the guest calls.
import type * as wit from "../../generated/files/interfaces/satchel-files-types.js";
import { after } from "../awaitable.js";
import { SatchelError } from "../errors.js";
import { toProgress } from "../outcome.js";
import type { Scope } from "../scope.js";
import { type RangeSource, readRange } from "../source.js";
import type { Sink as StoreSink } from "../stores/types.js";
import type { Call } from "./call.js";
import { totals } from "./stats.js";
import type { Body } from "./streams.js";

/** Holds a value for the guest until it drops the handle or the call ends. */
export class Resource<T> {
  readonly drop: () => void;
  #held: { call: Call; value: T } | undefined;

  constructor(call: Call, value: T, onDrop?: (value: T) => unknown) {
    this.#held = { call, value };
    this.drop = call.defer(() => {
      this.#held = undefined;
      return onDrop?.(value);
    });
  }

  get value(): T {
    return this.#live().value;
  }

  protected get call(): Call {
    return this.#live().call;
  }

  #live() {
    if (!this.#held) throw new SatchelError("crashed", "A handle was used after its call.");
    return this.#held;
  }
}

export class Source extends Resource<RangeSource> {
  size(): bigint {
    return BigInt(this.value.size);
  }

  read(offset: bigint, length: number): Uint8Array {
    const count = (bytes: Uint8Array) => {
      totals.bytesRead += bytes.length;
      return bytes;
    };
    const { call, value } = this;
    return call.answer(() =>
      after(call.stop.race(readRange(value, Number(offset), length)), count),
    );
  }

  localPath(): string | undefined {
    return this.value.localPath;
  }
}

/** The source behind a handle that an export returned. */
export const sourceOf = (handle: object) => (handle as Source).value;

class Writer<Receipt> extends Resource<StoreSink<Receipt>> {
  write(bytes: Uint8Array) {
    return this.call.answer(() => this.value.write(bytes));
  }

  finish(): Receipt {
    return this.call.answer(() => this.value.finish());
  }
}

export class Sink extends Writer<void> {}

export class Part extends Writer<string> {}

export const abort = (sink: StoreSink<unknown>) => sink.abort();

export class Folder extends Resource<Scope> {
  open(path: string): Source {
    const { call, value } = this;
    return call.answer(() => after(value.open(path), (source) => new Source(call, source)));
  }

  create(path: string): Sink {
    const { call, value } = this;
    return call.answer(() => after(value.create(path), (sink) => new Sink(call, sink, abort)));
  }

  list(path: string) {
    return this.call.answer(() =>
      after(this.value.list(path), (entries) =>
        entries.map(({ name, isFolder, size }) => ({ name, isFolder, size: BigInt(size) })),
      ),
    );
  }

  remove(path: string) {
    return this.call.answer(() => this.value.remove(path));
  }

  subfolder(path: string): Folder {
    return this.call.answer(() => new Folder(this.call, this.value.subfolder(path)));
  }
}

export class Reader extends Resource<Body> {
  constructor(call: Call, body: Body, release = () => body.close()) {
    super(call, body, release);
  }

  next(max: number): Uint8Array {
    const { call, value } = this;
    return call.answer(() => call.stop.race(value.next(max)));
  }
}

/** The `monitor` interface, which both components import. */
export function monitor(current: () => Call) {
  return {
    report: (progress: wit.Progress) =>
      current().answer(() => current().report(toProgress(progress))),
    lastWords(code: string, message: string): void {
      current().lastWords ??= { code, message };
    },
  };
}
