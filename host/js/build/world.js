// Writes the table by which `src/abi/link.ts` calls a core module: a signature for each of its
// imports and exports.

/** @import { Interface, Type } from "./wit.js" */

/** Functions that answer from the host's memory. Every other one may have to wait. */
const IMMEDIATE = new Set([
  "[method]preprocessor.describe",
  "[method]source.local-path",
  "[method]source.size",
  "[method]folder.subfolder",
  "last-words",
  "now",
  "preprocessors",
  "random",
  "run-progress",
  "session-folder",
  "session-path",
  "settings",
]);

/** @type {Record<string, string>} */
const SIMPLE = { _: "nothing", bool: "bool", string: "string", u16: "u16", u32: "u32", u64: "u64" };

/** @param {string} name */
export const mayWait = (name) => !IMMEDIATE.has(name) && !name.startsWith("[resource-");

/** @param {string} name */
const camel = (name) => name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

/** @param {string} qualified Such as `satchel:files/uploads@0.1.0`. */
const interfaceOf = (qualified) => qualified.split(/[/@]/)[1];

/** @param {string[][]} pairs A key, and the code of its value. */
const entries = (pairs) => `{\n${pairs.map(([key, code]) => `"${key}": ${code},\n`).join("")}}`;

/**
 * The source of a module whose default export is a `World`.
 * @param {WebAssembly.Module} module
 * @param {Record<string, Interface>} interfaces
 */
export function worldSource(module, interfaces) {
  const exported = WebAssembly.Module.exports(module)
    .map(({ name }) => name)
    .filter((name) => /^satchel:.*#(?!\[dtor\])/.test(name));
  const table = new Table(interfaces, exported.map(interfaceOf));

  /** @type {Record<string, string[][]>} */
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    const builtin = name.match(/^\[resource-(new|drop)\]/)?.[1];
    imports[from] ??= [];
    imports[from].push([name, builtin ? `"${builtin}"` : table.signature(from, name)]);
  }
  const exports = exported.map((name) => {
    const [from, own] = name.split("#");
    return [name, table.signature(from, own)];
  });
  return `export default (t) => {
${[...table.named].map(([name, code]) => `const ${name} = ${code};\n`).join("")}return {
imports: ${entries(Object.entries(imports).map(([from, names]) => [from, entries(names)]))},
exports: ${entries(exports)},
};
};
`;
}

class Table {
  /**
   * The code of each named type, after that of the types in it.
   * @type {Map<string, string>}
   */
  named = new Map();
  #interfaces;
  #exported;

  /**
   * @param {Record<string, Interface>} interfaces
   * @param {string[]} exported
   */
  constructor(interfaces, exported) {
    this.#interfaces = interfaces;
    this.#exported = exported;
  }

  /** @type {(qualified: string, name: string) => string} */
  signature(qualified, name) {
    const home = interfaceOf(qualified);
    const { parameters, result } = this.#interfaces[home].functions[name];
    const fields = {
      path: [camel(home), camel(name.slice(name.indexOf(".") + 1))],
      isMethod: name.startsWith("[method]") || undefined,
      waits: mayWait(name) || undefined,
    };
    const types = `parameters: t.tuple(${this.#codes(home, parameters)}), result: ${this.#code(home, result)}`;
    return `{ ${JSON.stringify(fields).slice(1, -1)}, ${types} }`;
  }

  /** @type {(home: string, types: Type[]) => string} */
  #codes(home, types) {
    return types.map((type) => this.#code(home, type)).join(", ");
  }

  /** @type {(home: string, type: Type) => string} */
  #code(home, { kind, items, members }) {
    if (kind in SIMPLE) return `t.${SIMPLE[kind]}`;
    if (kind === "list" && items?.[0].kind === "u8") return "t.bytes";
    if (kind === "borrow" && items) return this.#code(home, items[0]).replace("t.own", "t.borrow");
    if (members) {
      const keyOf = kind === "record" ? camel : String;
      const codes = members.map(([name, type]) => `"${keyOf(name)}": ${this.#code(home, type)}`);
      return `t.${kind}({ ${codes.join(", ")} })`;
    }
    return items ? `t.${kind}(${this.#codes(home, items)})` : this.#reference(home, kind);
  }

  /** @type {(home: string, name: string) => string} */
  #reference(home, name) {
    const type = this.#interfaces[home].types[name];
    if (!type) throw new Error(`The bindings know no type ${name}.`);
    if (type.from) return this.#reference(type.from, name);
    // The host knows a resource of the guest's by its address.
    if (type.kind === "resource") return this.#exported.includes(home) ? "t.u32" : "t.own";
    const variable = camel(`${home}-${name}`);
    if (!this.named.has(variable)) this.named.set(variable, this.#code(home, type));
    return variable;
  }
}
