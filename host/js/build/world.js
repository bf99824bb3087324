// Writes the table by which `src/abi/link.ts` calls a core module: a signature for each of its
// imports and exports.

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

const SIMPLE = { _: "nothing", bool: "bool", string: "string", u16: "u16", u32: "u32", u64: "u64" };

export const mayWait = (name) => !IMMEDIATE.has(name) && !name.startsWith("[resource-");

const camel = (name) => name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
const interfaceOf = (qualified) => qualified.match(/\/(.+)@/)[1];
const entries = (pairs) => `{\n${pairs.map(([key, code]) => `"${key}": ${code},\n`).join("")}}`;

/** The source of a module whose default export is a `World`. */
export function worldSource(module, interfaces) {
  const exported = WebAssembly.Module.exports(module)
    .map(({ name }) => name)
    .filter((name) => /^satchel:.*#(?!\[dtor\])/.test(name));
  const table = new Table(interfaces, exported.map(interfaceOf));

  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    const builtin = name.match(/^\[resource-(new|drop)\]/)?.[1];
    imports[from] ??= [];
    imports[from].push([name, builtin ? `"${builtin}"` : table.signature(from, name)]);
  }
  const exports = exported.map((name) => [name, table.signature(...name.split("#"))]);
  return `export default (t) => {
${[...table.named].map(([name, code]) => `const ${name} = ${code};\n`).join("")}return {
imports: ${entries(Object.entries(imports).map(([from, names]) => [from, entries(names)]))},
exports: ${entries(exports)},
};
};
`;
}

class Table {
  /** The code of each named type, after that of the types in it. */
  named = new Map();
  #interfaces;
  #exported;

  constructor(interfaces, exported) {
    this.#interfaces = interfaces;
    this.#exported = exported;
  }

  signature(qualified, name) {
    const home = interfaceOf(qualified);
    const { parameters, result } = this.#interfaces[home].functions[name];
    const fields = {
      path: [camel(home), camel(name.split(".").at(-1))],
      isMethod: name.startsWith("[method]") || undefined,
      waits: mayWait(name) || undefined,
    };
    const types = `parameters: t.tuple(${this.#codes(home, parameters)}), result: ${this.#code(home, result)}`;
    return `{ ${JSON.stringify(fields).slice(1, -1)}, ${types} }`;
  }

  #codes(home, types) {
    return types.map((type) => this.#code(home, type)).join(", ");
  }

  #code(home, { kind, items }) {
    if (kind in SIMPLE) return `t.${SIMPLE[kind]}`;
    if (kind === "list" && items[0].kind === "u8") return "t.bytes";
    if (kind === "borrow") return this.#code(home, items[0]).replace("t.own", "t.borrow");
    if (kind === "record" || kind === "variant") {
      const keyOf = kind === "record" ? camel : String;
      const members = items.map(([name, type]) => `"${keyOf(name)}": ${this.#code(home, type)}`);
      return `t.${kind}({ ${members.join(", ")} })`;
    }
    return items ? `t.${kind}(${this.#codes(home, items)})` : this.#reference(home, kind);
  }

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
