// Reads the TypeScript declarations that the npm package's build has written.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../../js/support/helpers.js";
import { outline } from "./outline.js";

const PACKAGE = join(ROOT, "host/js");
const itemsOf = (file) => outline(readFileSync(file, "utf8"));
const withoutModifiers = (text) => text.replace(/^(export )?(declare )?/, "");
const nameOf = ({ head }) =>
  withoutModifiers(head).match(/^(?:abstract )?(?:class|interface|type|function|const) (\w+)/)?.[1];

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
  return exported.flatMap((item) => nameOf(item) ?? localExports(item) ?? linkOf(item, file).names);
}

/** The names in `export { A, B }`, which the file has imported or declared. */
const localExports = ({ text }) => text.match(/^export (?:type )?{(.+)}$/)?.[1].match(/\w+/g);

/** Each entry point: the `specifier` that imports it, its `file`, and the names that it `exports`. */
export function entryPoints() {
  const { name, exports } = JSON.parse(readFileSync(join(PACKAGE, "package.json")));
  return Object.entries(exports)
    .filter(([, { types }]) => types)
    .map(([entry, { types }]) => {
      const file = join(PACKAGE, types);
      return { specifier: name + entry.slice(1), file, exports: exportsOf(file) };
    });
}

/**
 * What a name means in a file: one declaration, or one for each overload, and none for a name from
 * outside the package. Only a class or an interface has `members`, and only its visible ones.
 */
export function declarationsOf(name, file) {
  return itemsOf(file).flatMap((item) => {
    if (nameOf(item) !== name) {
      const { names, target } = linkOf(item, file);
      return names.includes(name) ? declarationsOf(name, target) : [];
    }
    const text = withoutModifiers(item.text);
    const hasMembers = /^(abstract class|class|interface) /.test(text);
    const visible = item.members.filter(({ text }) => !/^(#private|private )/.test(text));
    return {
      id: `${file} ${name}`,
      name,
      file,
      comments: item.comments,
      text,
      head: hasMembers ? withoutModifiers(item.head) : text,
      members: hasMembers ? visible : [],
    };
  });
}

/** The package's own declarations that one mentions, whether they are exported or not. */
export function mentionedBy({ name, text, file }) {
  const names = new Set(text.match(/\b[A-Z]\w*/g));
  names.delete(name);
  return [...names].flatMap((other) => declarationsOf(other, file));
}

/** These declarations, and all that they mention, directly or not. */
export function withAllMentioned(declarations) {
  const found = new Map();
  const add = (declaration) => {
    const key = `${declaration.id} ${declaration.text}`;
    if (found.has(key)) return;
    found.set(key, declaration);
    mentionedBy(declaration).forEach(add);
  };
  declarations.forEach(add);
  return [...found.values()];
}
