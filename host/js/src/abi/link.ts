// Joins a component's core module to JavaScript. jco's bindings would do, but they prepare each
// call for features that the components lack, which took longer than converting a small file.
import { type Awaitable, after, isPromise } from "../awaitable.js";
import { type CoreFunction, Guest } from "./guest.js";
import type { Suspension } from "./suspension.js";
import type { Flat, Tagged, Type } from "./types.js";
import * as types from "./types.js";

/** More core values than these cross through memory. No function has so many parameters yet. */
const MAX_FLAT_PARAMETERS = 16;
const MAX_FLAT_RESULTS = 1;

/** One function of the WIT. */
export interface Signature {
  /** Its interface and its own name, as JavaScript has them. */
  path: [string, string];
  /** A method of the host's resource in its first parameter. */
  isMethod?: boolean;
  /** Whether an import may return a promise, or an export may call such an import. */
  waits?: boolean;
  parameters: Type<unknown[]>;
  result: Type;
}

/** What the build reads from the WIT, by the names in the core module. */
export type World = (kinds: typeof types) => {
  imports: Record<string, Record<string, Signature | "drop" | "new">>;
  exports: Record<string, Signature>;
};

type HostFunction = (...values: unknown[]) => unknown;
type Functions = Record<string, HostFunction>;
type Interfaces = Record<string, Functions>;

/** What an instance runs in. */
export interface Surroundings {
  memory: WebAssembly.Memory;
  /** Without one, nothing may wait. */
  suspension?: Suspension;
  /** Waits for an import's answer, and then until the instance may touch its memory again. */
  wait<T>(answer: Promise<T>): Promise<T>;
}

/**
 * The imports of a core module, and what turns its exports into functions by interface. An error
 * crosses as a thrown record, in both directions; a thrown `Error` is a trap.
 */
export function link(world: World, host: object, { memory, suspension, wait }: Surroundings) {
  const { imports, exports } = world(types);
  const guest = new Guest(memory);
  const coreImports = mapValues(imports, (functions) =>
    mapValues(functions, (signature) => {
      // The guest's own resources need no table: the host holds them for good, by their address.
      if (signature === "new") return (address: number) => address;
      if (signature === "drop") return (handle: number) => guest.dropHandle(handle);
      const call = lowered(guest, signature, host as Interfaces, wait);
      return signature.waits && suspension ? suspension.suspending(call) : call;
    }),
  ) as WebAssembly.Imports;

  function bind(core: WebAssembly.Exports): unknown {
    guest.core = core as Guest["core"];
    suspension?.attach?.(core);
    const interfaces: Interfaces = {};
    for (const [name, signature] of Object.entries(exports)) {
      const [group, own] = signature.path;
      interfaces[group] = {
        ...interfaces[group],
        [own]: lifted(guest, name, signature, suspension),
      };
    }
    return interfaces;
  }
  return { imports: { ...coreImports, host: { memory } }, bind };
}

function mapValues<T, U>(values: Record<string, T>, change: (value: T) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, change(value)]));
}

function checked(signature: Signature): Signature {
  if (signature.parameters.zeros.length <= MAX_FLAT_PARAMETERS) return signature;
  throw new TypeError(`The bindings cannot pass the parameters of ${signature.path.join(".")}.`);
}

/** A host's function as the core module calls it. */
function lowered(
  guest: Guest,
  signature: Signature,
  host: Interfaces,
  wait: Surroundings["wait"],
): CoreFunction {
  const { path, isMethod, parameters, result } = checked(signature);
  const [group, name] = path;
  const invoke = (values: unknown[]) => {
    const owner = (isMethod ? values.shift() : host[group]) as Functions;
    return (owner[name] as HostFunction)(...values);
  };
  return (...flats) => {
    const values = parameters.lift(guest, flats);
    const answer = result.isResult ? caught(() => invoke(values)) : invoke(values);
    return after(isPromise(answer) ? wait(Promise.resolve(answer)) : answer, (value) => {
      if (result.zeros.length > MAX_FLAT_RESULTS) {
        return result.store(guest, types.u32.lift(guest, flats), value);
      }
      result.lower(guest, value, flats);
      return flats[0];
    });
  };
}

function caught(work: () => unknown): Awaitable<Tagged> {
  try {
    const value = work();
    return isPromise(value) ? value.then(succeeded, failed) : succeeded(value);
  } catch (thrown) {
    return failed(thrown);
  }
}

const succeeded = (val: unknown): Tagged => ({ tag: "ok", val });

function failed(val: unknown): Tagged {
  if (val instanceof Error) throw val;
  return { tag: "err", val };
}

/** A core module's export as the host calls it. */
function lifted(guest: Guest, name: string, signature: Signature, suspension?: Suspension) {
  const { parameters, result, waits } = checked(signature);
  const core = guest.core[name] as CoreFunction;
  const call = waits && suspension ? suspension.promising(core) : core;
  const free = guest.core[`cabi_post_${name}`];
  const finish = (flat: Flat) => {
    const value =
      result.zeros.length > MAX_FLAT_RESULTS
        ? result.load(guest, (flat as number) >>> 0)
        : result.lift(guest, [flat]);
    free?.(flat);
    if (!result.isResult) return value;
    const { tag, val } = value as Tagged;
    if (tag === "err") throw val;
    return val;
  };
  return (...values: unknown[]) => {
    const flats: Flat[] = [];
    parameters.lower(guest, values, flats);
    return after(call(...flats) as Awaitable<Flat>, finish);
  };
}
