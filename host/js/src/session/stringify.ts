import { toSatchelError } from "../errors.js";

type Bytes = Uint8Array | ArrayBuffer;

/** Few enough to pass as arguments, and whole groups of base64. */
const BASE64_STEP = 3 << 12;

const isBytes = (value: unknown): value is Bytes =>
  value instanceof Uint8Array || value instanceof ArrayBuffer;

/** JSON in which bytes are base64, as every provider has them. */
export function stringify(value: unknown): string {
  // One copy for each holder, so that a cycle is still seen as one.
  const copies = new Map<object, object>();
  // Bytes are replaced in their holder: a replacer gets a `Buffer` only after its `toJSON` has made
  // a number of each byte.
  const replace = (_: string, each: unknown) => {
    if (typeof each !== "object" || !each || !Object.values(each).some(isBytes)) return each;
    if (!copies.has(each)) copies.set(each, withBase64(each));
    return copies.get(each);
  };
  try {
    return JSON.stringify(encoded(value), replace) ?? "null";
  } catch (error) {
    throw toSatchelError(error, "invalid-argument");
  }
}

function withBase64(holder: object): object {
  if (Array.isArray(holder)) return holder.map(encoded);
  return Object.fromEntries(Object.entries(holder).map(([key, each]) => [key, encoded(each)]));
}

function encoded(value: unknown): unknown {
  if (!isBytes(value)) return value;
  const bytes = value instanceof ArrayBuffer ? new Uint8Array(value) : value;
  let text = "";
  for (let at = 0; at < bytes.length; at += BASE64_STEP) {
    // Spreading would go through an iterator, which is several times slower.
    text += btoa(Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + BASE64_STEP)));
  }
  return text;
}
