// The kinds of type that `wit/` uses, laid out by the component model's canonical ABI. Their
// JavaScript forms are jco's, so that its declarations describe them.
import type { Guest, Held, Slice } from "./guest.js";

/** A parameter or the result of a core function. */
export type Flat = number | bigint;

/** How a value crosses: in memory, or spread over the parameters of a core function. */
export interface Type<T = unknown> {
  readonly size: number;
  readonly align: number;
  /** A zero of the right width for each core value that it is spread over. */
  readonly zeros: Flat[];
  /** Whether it is a `result`, which a function returns or throws. */
  readonly isResult?: boolean;
  load(guest: Guest, at: number): T;
  store(guest: Guest, at: number, value: T): void;
  /** Takes its core values from the front of `flats`. */
  lift(guest: Guest, flats: Flat[]): T;
  /** Adds its core values to `flats`. */
  lower(guest: Guest, value: T, flats: Flat[]): void;
}

/** A case of a variant or a result. */
export interface Tagged {
  tag: string;
  val?: unknown;
}

const aligned = (offset: number, align: number) => Math.ceil(offset / align) * align;
const takeU32 = (flats: Flat[]) => (flats.shift() as number) >>> 0;

/** A value that crosses as an unsigned number of up to 32 bits. */
function word<T>(
  size: 1 | 2 | 4,
  decode: (number: number, guest: Guest) => T,
  encode: (value: T, guest: Guest) => number,
): Type<T> {
  const bits = ({ 1: 8, 2: 16, 4: 32 } as const)[size];
  const [get, set] = [DataView.prototype[`getUint${bits}`], DataView.prototype[`setUint${bits}`]];
  return {
    size,
    align: size,
    zeros: [0],
    load: (guest, at) => decode(get.call(guest.view, at, true), guest),
    store: (guest, at, value) => set.call(guest.view, at, encode(value, guest), true),
    lift: (guest, flats) => decode(takeU32(flats), guest),
    lower: (guest, value, flats) => flats.push(encode(value, guest)),
  };
}

export const bool = word(1, Boolean, (value) => (value ? 1 : 0));
export const u16 = word(2, Number, Number);
export const u32 = word(4, Number, Number);

export const u64: Type<bigint> = {
  size: 8,
  align: 8,
  zeros: [0n],
  load: (guest, at) => guest.view.getBigUint64(at, true),
  store: (guest, at, value) => guest.view.setBigUint64(at, BigInt(value), true),
  lift: (_, flats) => BigInt.asUintN(64, flats.shift() as bigint),
  lower: (_, value, flats) => flats.push(BigInt(value)),
};

/** A handle on a host's object, which passes from one side to the other. */
export const own = word<Held>(
  4,
  (handle, guest) => guest.takeHandle(handle),
  (held, guest) => guest.addHandle(held, true),
);

/** A handle on a host's object, for the length of a call. */
export const borrow = word<Held>(
  4,
  (handle, guest) => guest.heldBy(handle),
  (held, guest) => guest.addHandle(held, false),
);

/** A value that crosses as a start and a length. */
function slice<T>(
  read: (guest: Guest, start: number, length: number) => T,
  write: (guest: Guest, value: T) => Slice,
): Type<T> {
  return {
    size: 8,
    align: 4,
    zeros: [0, 0],
    load(guest, at) {
      const { view } = guest;
      return read(guest, view.getUint32(at, true), view.getUint32(at + 4, true));
    },
    store(guest, at, value) {
      const written = write(guest, value);
      const { view } = guest;
      view.setUint32(at, written[0], true);
      view.setUint32(at + 4, written[1], true);
    },
    lift: (guest, flats) => read(guest, takeU32(flats), takeU32(flats)),
    lower: (guest, value, flats) => flats.push(...write(guest, value)),
  };
}

export const string = slice<string>(
  (guest, start, length) => guest.readString(start, length),
  (guest, text) => guest.writeString(text),
);

export const bytes = slice<Uint8Array>(
  (guest, start, length) => guest.readBytes(start, length),
  (guest, value) => guest.writeBytes(value),
);

export function list(item: Type): Type<unknown[]> {
  const read = (guest: Guest, start: number, length: number) => {
    const items = [];
    for (let index = 0; index < length; index++) {
      items.push(item.load(guest, start + index * item.size));
    }
    return items;
  };
  const write = (guest: Guest, items: unknown[]): Slice => {
    const start = guest.allocate(items.length * item.size, item.align);
    for (let index = 0; index < items.length; index++) {
      item.store(guest, start + index * item.size, items[index]);
    }
    return [start, items.length];
  };
  return slice(read, write);
}

type Fields = Record<string | number, unknown>;

/** Values side by side, under their keys in what `empty` makes. */
function product(members: [string | number, Type][], empty: () => object): Type<Fields> {
  let end = 0;
  const fields = members.map(([key, type]) => {
    const offset = aligned(end, type.align);
    end = offset + type.size;
    return { key, type, offset };
  });
  const align = Math.max(1, ...fields.map(({ type }) => type.align));
  return {
    size: aligned(end, align),
    align,
    zeros: fields.flatMap(({ type }) => type.zeros),
    load(guest, at) {
      const value = empty() as Fields;
      for (const { key, type, offset } of fields) value[key] = type.load(guest, at + offset);
      return value;
    },
    store(guest, at, value) {
      for (const { key, type, offset } of fields) type.store(guest, at + offset, value[key]);
    },
    lift(guest, flats) {
      const value = empty() as Fields;
      for (const { key, type } of fields) value[key] = type.lift(guest, flats);
      return value;
    },
    lower(guest, value, flats) {
      for (const { key, type } of fields) type.lower(guest, value[key], flats);
    },
  };
}

export const record = (fields: Record<string, Type>) => product(Object.entries(fields), () => ({}));

export function tuple(...items: Type[]): Type<unknown[]> {
  const type = product([...items.entries()], () => []) as Type as Type<unknown[]>;
  const [first, second] = items;
  if (items.length !== 2 || !first || !second) return type;
  // Every option is a pair, and the loop over keys led the profile of a small call.
  const offset = aligned(first.size, second.align);
  return { ...type, load: (guest, at) => [first.load(guest, at), second.load(guest, at + offset)] };
}

/** The payload of a case that has none, and the result of a function that has none. */
export const nothing: Type<undefined> = {
  size: 0,
  align: 1,
  zeros: [],
  load() {},
  store() {},
  lift() {},
  lower() {},
};

/** A byte that tells the case, and then room for the largest payload. */
function sumLayout(payloads: Type[]) {
  const align = Math.max(...payloads.map((payload) => payload.align));
  return { size: align + aligned(Math.max(...payloads.map(({ size }) => size)), align), align };
}

export function option(some: Type): Type {
  const { size, align } = sumLayout([some]);
  const isSome = (value: unknown) => value !== undefined && value !== null;
  return {
    size,
    align,
    zeros: [0, ...some.zeros],
    load: (guest, at) => (bool.load(guest, at) ? some.load(guest, at + align) : undefined),
    store(guest, at, value) {
      bool.store(guest, at, isSome(value));
      if (isSome(value)) some.store(guest, at + align, value);
    },
    lift(guest, flats) {
      if (flats.shift()) return some.lift(guest, flats);
      flats.splice(0, some.zeros.length);
    },
    lower(guest, value, flats) {
      if (isSome(value)) {
        flats.push(1);
        some.lower(guest, value, flats);
      } else flats.push(0, ...some.zeros);
    },
  };
}

/** No function takes one as a parameter, and a result this large crosses through memory. */
export function variant(cases: Record<string, Type>): Type<Tagged> {
  const [tags, payloads] = [Object.keys(cases), Object.values(cases)];
  const { size, align } = sumLayout(payloads);
  const refuse = () => {
    throw new TypeError("A variant crosses only through memory.");
  };
  return {
    size,
    align,
    zeros: [0, 0],
    load(guest, at) {
      const index = guest.view.getUint8(at);
      return { tag: tags[index] as string, val: (payloads[index] as Type).load(guest, at + align) };
    },
    store(guest, at, { tag, val }) {
      guest.view.setUint8(at, tags.indexOf(tag));
      (cases[tag] as Type).store(guest, at + align, val);
    },
    lift: refuse,
    lower: refuse,
  };
}

export const result = (ok: Type, err: Type): Type<Tagged> => ({
  ...variant({ ok, err }),
  isResult: true,
});
