// The npm package's surface, read from the declarations that its build has written.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../../js/support/helpers.js";
import { outline } from "./outline.js";

const PACKAGE = join(ROOT, "host/js");
const MODIFIERS = /^(export )?(declare )?/;
const itemsOf = (file) => outline(readFileSync(file, "utf8"));
const nameOf = ({ head }) =>
  head
    .replace(MODIFIERS, "")
    .match(/^(?:abstract )?(?:class|interface|type|function|const) (\w+)/)?.[1];

/** The names that an import or a re-export takes from a file of the package, and that file. */
function linkOf({ text }, file) {
  const [, list, path] =
    text.match(/^(?:import|export) (?:type )?({.*}|\*) from "(\..*)\.js"/) ?? [];
  if (!list) return { names: [] };
  const target = join(dirname(file), `${path}.d.ts`);
  return { target, names: list === "*" ? exportsOf(target) : list.match(/\w+(?=,| })/g) };
}

function exportsOf(file) {
  const exported = itemsOf(file).filter(({ head }) => head.startsWith("export "));
  return exported.flatMap((item) => nameOf(item) ?? linkOf(item, file).names);
}

/** A member has a line of its own, and so has each string of a union. */
function linesOf({ head, text, members }) {
  const owner = head.replace(MODIFIERS, "");
  const [, alias, strings] = owner.match(/^(type \w+) = (".*)/) ?? [];
  if (alias) return strings.split(" | ").map((string) => `${alias} > ${string}`);
  if (!/^(abstract class|class|interface) /.test(owner)) return [text.replace(MODIFIERS, "")];
  const name = owner.match(/(class|interface) \w+/)[0];
  const visible = members.filter(({ text }) => !/^(#private|private )/.test(text));
  return [owner, ...visible.map(({ text }) => `${name} > ${text}`)];
}

/** The declaration of a name, and of all that it mentions, whether that is exported or not. */
function declared(name, file, seen) {
  if (seen.has(`${file} ${name}`)) return [];
  seen.add(`${file} ${name}`);
  return itemsOf(file).flatMap((item) => {
    if (nameOf(item) !== name) {
      const { names, target } = linkOf(item, file);
      return names.includes(name) ? declared(name, target, seen) : [];
    }
    const mentioned = item.text.match(/\b[A-Z]\w*/g) ?? [];
    return [...linesOf(item), ...mentioned.flatMap((other) => declared(other, file, seen))];
  });
}

export function javascriptSurface() {
  const { name, exports } = JSON.parse(readFileSync(join(PACKAGE, "package.json")));
  const seen = new Set();
  return Object.entries(exports).flatMap(([entry, { types }]) => {
    if (!types) return [];
    const file = join(PACKAGE, types);
    return exportsOf(file).flatMap((exported) => [
      `${name}${entry.slice(1)} exports ${exported}`,
      ...declared(exported, file, seen),
    ]);
  });
}
