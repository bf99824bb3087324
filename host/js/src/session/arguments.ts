import { SatchelError } from "../errors.js";

// An argument of the wrong type would throw inside the bindings, and cost an instance.

export function text(value: string, what: string): string {
  if (typeof value === "string") return value;
  throw new SatchelError("invalid-argument", `${what} must be a string.`);
}

export function optionalText(value: string | undefined, what: string): string | undefined {
  return value === undefined || value === null ? undefined : text(value, what);
}

export function count(value: number, what: string): number {
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw new SatchelError("invalid-argument", `${what} must be a whole number.`);
}
