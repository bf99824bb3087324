// Passes a call of one of the `files` component's imports on to the component that exports it.
import { Call } from "./call.js";
import type { FilesCall } from "./host.js";
import { Folder, Sink, Source } from "./resources.js";

/** Runs `work` on an instance of the other component. */
type Runner<Exports> = (
  outer: FilesCall,
  call: Call,
  work: (exports: Exports) => unknown,
) => Promise<unknown>;

/** Answers an import of `outer` from a call of its own, which stops and reports with `outer`. */
export function inNestedCall<T>(outer: FilesCall, work: (call: Call) => Promise<T>): T {
  const call = new Call(outer.stop, (progress) => outer.notify(progress), outer);
  return outer.answer(() => work(call), "crashed");
}

/** Returns a function that makes an import of the export that `choose` picks. */
export function forwarder<Exports>(current: () => FilesCall, run: Runner<Exports>) {
  return (choose: (exports: Exports) => (...values: never[]) => unknown) =>
    (...values: unknown[]) => {
      const outer = current();
      return inNestedCall(outer, (call) =>
        run(outer, call, (exports) => {
          const lent = values.map((value) => lend(call, value));
          return choose(exports)(...(lent as never[]));
        }),
      );
    };
}

/** The other component gets handles of its own, which end with its call. */
function lend(call: Call, value: unknown): unknown {
  if (value instanceof Source) return new Source(call, value.value);
  if (value instanceof Sink) return new Sink(call, value.value);
  if (value instanceof Folder) return new Folder(call, value.value);
  if (Array.isArray(value) && value[0] instanceof Source)
    return value.map((item) => lend(call, item));
  return value;
}
