// Reads the interfaces of `wit/`. It knows only the part of the language that they use, and fails
// on the rest.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/**
 * The interfaces by name. Each has `functions`, by their names in a core module, and `types`.
 * A type is `{ kind, items }`, where `items` are types, or pairs of a name and a type.
 */
export function readInterfaces(folder) {
  const texts = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  const source = texts.join("\n").replace(/\/\/.*/g, "");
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

  constructor(text) {
    this.#left = text.replaceAll("%", "").match(/->|[\w-]+|\S/g);
  }

  next() {
    if (this.#left.length === 0) throw new Error("The WIT ends too soon.");
    return this.#left.shift();
  }

  skip(token) {
    return this.#left[0] === token && Boolean(this.next());
  }

  expect(...tokens) {
    for (const token of tokens) {
      if (!this.skip(token)) throw new Error(`The WIT has ${this.#left[0]} in place of ${token}.`);
    }
  }

  /** Reads items, with or without commas between them, up to and with `end`. */
  until(end, read) {
    const items = [];
    for (; !this.skip(end); this.skip(",")) items.push(read());
    return items;
  }
}

function readItem(tokens, { types, functions }) {
  const word = tokens.next();
  if (tokens.skip(":")) {
    functions[word] = readFunction(tokens);
    return;
  }
  const name = tokens.next();
  if (word === "use") {
    tokens.expect(".", "{");
    for (const used of tokens.until("}", () => tokens.next())) types[used] = { from: name };
    tokens.expect(";");
  } else if (word === "type") {
    tokens.expect("=");
    types[name] = readType(tokens);
    tokens.expect(";");
  } else if (word === "record" || word === "variant") {
    tokens.expect("{");
    const readMember = word === "record" ? readField : readCase;
    types[name] = { kind: word, items: tokens.until("}", () => readMember(tokens)) };
  } else if (word === "resource") {
    types[name] = { kind: word };
    if (tokens.skip(";")) return;
    tokens.expect("{");
    tokens.until("}", () => readMethod(tokens, name, functions));
  } else throw new Error(`The bindings know no ${word}.`);
}

function readMethod(tokens, resource, functions) {
  const name = tokens.next();
  tokens.expect(":");
  const { parameters, result } = readFunction(tokens);
  const self = { kind: "borrow", items: [{ kind: resource }] };
  functions[`[method]${resource}.${name}`] = { parameters: [self, ...parameters], result };
}

function readFunction(tokens) {
  tokens.expect("func", "(");
  const parameters = tokens.until(")", () => readField(tokens)[1]);
  const result = tokens.skip("->") ? readType(tokens) : { kind: "_" };
  tokens.expect(";");
  return { parameters, result };
}

function readField(tokens) {
  const name = tokens.next();
  tokens.expect(":");
  return [name, readType(tokens)];
}

function readCase(tokens) {
  const name = tokens.next();
  return [name, tokens.skip("(") ? tokens.until(")", () => readType(tokens))[0] : { kind: "_" }];
}

function readType(tokens) {
  const kind = tokens.next();
  return tokens.skip("<") ? { kind, items: tokens.until(">", () => readType(tokens)) } : { kind };
}
