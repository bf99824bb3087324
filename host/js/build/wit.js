// Reads the interfaces of `wit/`. It knows only the part of the language that they use, and fails
// on the rest.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/**
 * @typedef {object} Type
 * @property {string} kind A keyword such as `list`, the name of a declared type, or `_` for none.
 * @property {Type[]} [items] What stands between its angle brackets.
 * @property {[string, Type][]} [members] The fields of a record, or the cases of a variant.
 * @property {string} [from] The interface that a `use` takes it from.
 *
 * @typedef {{ parameters: Type[], result: Type }} Signature
 *
 * @typedef {object} Interface
 * @property {Record<string, Type>} types
 * @property {Record<string, Signature>} functions By their names in a core module.
 */

/**
 * The interfaces by name.
 * @param {string} folder
 */
export function readInterfaces(folder) {
  const texts = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  const source = texts.join("\n").replace(/\/\/.*/g, "");
  /** @type {Record<string, Interface>} */
  const interfaces = {};
  for (const [, name, body] of source.matchAll(/^interface (\S+) \{(.*?)^\}/gms)) {
    interfaces[name] = { types: {}, functions: {} };
    const tokens = new Tokens(`${body}}`);
    tokens.until("}", () => readItem(tokens, interfaces[name]));
  }
  return interfaces;
}

class Tokens {
  #left;

  /** @param {string} text */
  constructor(text) {
    this.#left = text.replaceAll("%", "").match(/->|[\w-]+|\S/g) ?? [];
  }

  next() {
    const token = this.#left.shift();
    if (token === undefined) throw new Error("The WIT ends too soon.");
    return token;
  }

  /** @param {string} token */
  skip(token) {
    return this.#left[0] === token && Boolean(this.next());
  }

  /** @param {string[]} tokens */
  expect(...tokens) {
    for (const token of tokens) {
      if (!this.skip(token)) throw new Error(`The WIT has ${this.#left[0]} in place of ${token}.`);
    }
  }

  /**
   * Reads items, with or without commas between them, up to and with `end`.
   * @template T
   * @param {string} end
   * @param {() => T} read
   */
  until(end, read) {
    const items = [];
    for (; !this.skip(end); this.skip(",")) items.push(read());
    return items;
  }
}

/** @type {(tokens: Tokens, into: Interface) => void} */
function readItem(tokens, { types, functions }) {
  const word = tokens.next();
  if (tokens.skip(":")) {
    functions[word] = readFunction(tokens);
    return;
  }
  const name = tokens.next();
  if (word === "use") {
    tokens.expect(".", "{");
    for (const kind of tokens.until("}", () => tokens.next())) types[kind] = { kind, from: name };
    tokens.expect(";");
  } else if (word === "type") {
    tokens.expect("=");
    types[name] = readType(tokens);
    tokens.expect(";");
  } else if (word === "record" || word === "variant") {
    tokens.expect("{");
    const readMember = word === "record" ? readField : readCase;
    types[name] = { kind: word, members: tokens.until("}", () => readMember(tokens)) };
  } else if (word === "resource") {
    types[name] = { kind: word };
    if (tokens.skip(";")) return;
    tokens.expect("{");
    tokens.until("}", () => readMethod(tokens, name, functions));
  } else throw new Error(`The bindings know no ${word}.`);
}

/** @type {(tokens: Tokens, resource: string, functions: Interface["functions"]) => void} */
function readMethod(tokens, resource, functions) {
  const name = tokens.next();
  tokens.expect(":");
  const { parameters, result } = readFunction(tokens);
  const self = { kind: "borrow", items: [{ kind: resource }] };
  functions[`[method]${resource}.${name}`] = { parameters: [self, ...parameters], result };
}

/** @type {(tokens: Tokens) => Signature} */
function readFunction(tokens) {
  tokens.expect("func", "(");
  const parameters = tokens.until(")", () => readField(tokens)[1]);
  const result = tokens.skip("->") ? readType(tokens) : { kind: "_" };
  tokens.expect(";");
  return { parameters, result };
}

/** @type {(tokens: Tokens) => [string, Type]} */
function readField(tokens) {
  const name = tokens.next();
  tokens.expect(":");
  return [name, readType(tokens)];
}

/** @type {(tokens: Tokens) => [string, Type]} */
function readCase(tokens) {
  const name = tokens.next();
  return [name, tokens.skip("(") ? tokens.until(")", () => readType(tokens))[0] : { kind: "_" }];
}

/** @type {(tokens: Tokens) => Type} */
function readType(tokens) {
  const kind = tokens.next();
  return tokens.skip("<") ? { kind, items: tokens.until(">", () => readType(tokens)) } : { kind };
}
