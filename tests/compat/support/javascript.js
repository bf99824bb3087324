// The npm package's surface.
import { declarationsOf, entryPoints, withAllMentioned } from "./declarations.js";

/** A member has a line of its own, and so has each string of a union. */
function linesOf({ head, members }) {
  const [, alias, strings] = head.match(/^(type \w+) = (".*)/) ?? [];
  if (alias) return strings.split(" | ").map((string) => `${alias} > ${string}`);
  const owner = head.match(/(class|interface) \w+/)?.[0];
  return [head, ...members.map(({ text }) => `${owner} > ${text}`)];
}

export function javascriptSurface() {
  const entries = entryPoints();
  const exportLines = entries.flatMap(({ specifier, exports }) =>
    exports.map((name) => `${specifier} exports ${name}`),
  );
  const exported = entries.flatMap(({ file, exports }) =>
    exports.flatMap((name) => declarationsOf(name, file)),
  );
  return [...exportLines, ...withAllMentioned(exported).flatMap(linesOf)];
}
