// A file in the making is a sequence of strings and buffers.

import { createHash } from "node:crypto";

const PIECE = 1 << 20;

/** The same as buffers, with short strings joined. */
export function* pieces(parts) {
  let text = "";
  for (const part of parts) {
    const isText = typeof part === "string";
    if (isText) text += part;
    if (isText && text.length < PIECE) continue;
    if (text) yield Buffer.from(text);
    text = "";
    if (!isText) yield part;
  }
  if (text) yield Buffer.from(text);
}

export const whole = (parts) => Buffer.concat([...pieces(parts)]);

/** Stands for a photo's pixels: it does not compress, and no two are alike. */
export const pixels = (random, length) =>
  createHash("shake256", { outputLength: length }).update(String(random.next())).digest();
