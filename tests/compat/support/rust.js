// The crate's surface, read from its source, since rustdoc's JSON needs a nightly toolchain. The
// fields of the types that it re-exports from its bindings are in the WIT's surface.
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { filesIn, ROOT } from "../../js/support/helpers.js";
import { outline } from "./outline.js";

const SOURCE = join(ROOT, "host/rust/src");
const PRIVATE_FOLDER = /^(bin|runtime)\b/;
const itemsOf = (path) => outline(readFileSync(path, "utf8"));
const isPublic = ({ head }) => head.startsWith("pub ");
const nameOf = ({ head }) => head.match(/^pub (?:const fn|\w+) (\w+)/)?.[1];

/** The paths that a public module gives to others. */
function exportsOf(file, module) {
  return itemsOf(join(SOURCE, file))
    .filter(isPublic)
    .flatMap((item) => {
      const name = nameOf(item);
      if (item.head.startsWith("pub mod "))
        return exportsOf(`${name}/mod.rs`, `${module}::${name}`);
      const names = item.head.startsWith("pub use ") ? item.text.match(/\w+(?=,| ?}|$)/g) : [name];
      return names.map((name) => `${module}::${name}`);
    });
}

/** Without a body, a value or the names of parameters, none of which a caller depends on. */
function signature({ head }) {
  if (!/\bfn /.test(head)) return head.replace(/^(pub const .*?) = .*/, "$1");
  return head
    .replace(/ {.*/, "")
    .replace(/(\(|, )(mut )?[a-z_]\w*: /g, "$1")
    .replace("(mut ", "(");
}

const below = (owner, lines) => [owner, ...lines.map((line) => `${owner} > ${line}`)];

/** A type that callers can build or match in full is one line, since any addition breaks them. */
function typeLines({ attributes, head, members }) {
  const owner = head.replace(/\((?!pub ).*\)$/, "(..)");
  const derives = attributes.flatMap(
    (text) => text.match(/^#\[derive\((.*)\)/)?.[1].split(", ") ?? [],
  );
  const visible = head.startsWith("pub enum") ? members : members.filter(isPublic);
  const isOpen = attributes.includes("#[non_exhaustive]") || visible.length < members.length;
  const parts = visible.map(({ text }) => text);
  const fields = isOpen || parts.length === 0 ? parts : [`exactly { ${parts.join(", ")} }`];
  return below(owner, [...derives.map((name) => `derives ${name}`), ...fields]);
}

/** What an implementer must write is one line, for the same reason. */
function traitLines({ head, members }) {
  const required = members.filter(({ text }) => !text.endsWith("}"));
  const names = required.map(({ head }) => head.match(/(?:fn|type|const) (\w+)/)[1]).sort();
  return below(head, [`requires ${names.join(", ")}`, ...members.map(signature)]);
}

function implLines({ head, members }, names) {
  const [, trait, type] = head.match(/^impl(?:<.*?>)? (?:(.*) for )?&?([\w:]+)/) ?? [];
  if (!trait)
    return names.has(type) ? members.filter(isPublic).map((m) => `${head} > ${signature(m)}`) : [];
  const isVisible = names.has(type) || names.has(trait.match(/^From<&?(\w+)>$/)?.[1]);
  return isVisible && !/\b(wit|types)::/.test(head) ? [head.replace(/ {}$/, "")] : [];
}

function linesOf(item, names) {
  const { head, members } = item;
  if (head.startsWith("impl")) return implLines(item, names);
  if (head === "named!")
    return members.flatMap((kind) =>
      below(
        `pub enum ${kind.head}`,
        kind.members.map(({ text }) => text),
      ),
    );
  if (!names.has(nameOf(item)) || /^pub (use|mod) /.test(head)) return [];
  if (/^pub (struct|enum) /.test(head)) return typeLines(item);
  return head.startsWith("pub trait ") ? traitLines(item) : [signature(item)];
}

export function rustSurface() {
  const paths = exportsOf("lib.rs", "satchel");
  const names = new Set(paths.map((path) => path.split("::").at(-1)));
  const files = filesIn(SOURCE).filter((path) => !PRIVATE_FOLDER.test(relative(SOURCE, path)));
  return [...paths, ...files.flatMap(itemsOf).flatMap((item) => linesOf(item, names))];
}
