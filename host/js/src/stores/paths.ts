import { SatchelError } from "../errors.js";
import type { Entry } from "./types.js";

export const SESSION_ID = /^[A-Za-z0-9_-]{1,64}$/;

const PLAIN_NAME = /^\w[\w.-]*$/;

/** An id becomes part of paths and keys, so it is checked before any store sees it. */
export function checkSessionId(sessionId: string): string {
  if (typeof sessionId === "string" && SESSION_ID.test(sessionId)) return sessionId;
  const message = "A session id has 1 to 64 letters, digits, hyphens and underscores.";
  throw new SatchelError("invalid-argument", message);
}

/** Joins a checked path and an unchecked one, which must stay inside it. */
export function joinInside(base: string, path: string): string {
  if (PLAIN_NAME.test(path)) return prefixOf(base) + path;
  if (path.startsWith("/") || /[\0\\]/.test(path) || path.split("/").includes("..")) {
    throw new SatchelError("forbidden", `The path ${JSON.stringify(path)} leaves its folder.`);
  }
  const segments = `${base}/${path}`.split("/");
  return segments.filter((segment) => segment !== "" && segment !== ".").join("/");
}

/** What the paths inside a folder start with. */
export function prefixOf(folder: string): string {
  return folder === "" ? "" : `${folder}/`;
}

/** For stores that know only files: the child of a folder in which one of them lies. */
export function entryOf(prefix: string, path: string, size: number): Entry {
  const [name = "", ...deeper] = path.slice(prefix.length).split("/");
  return deeper.length > 0 ? { name, isFolder: true, size: 0 } : { name, isFolder: false, size };
}

export function noSuchFile(path: string): SatchelError {
  return new SatchelError("not-found", `There is no file ${JSON.stringify(path)}.`);
}

export function foreignBlob(sessionId: string): SatchelError {
  const message = `A blob of this session has a ref that starts with "${sessionId}/".`;
  return new SatchelError("forbidden", message);
}

/** Orders by code point, as UTF-8 bytes do. JavaScript's own order differs beyond U+FFFF. */
export function byteOrder(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}
