// The least that a host needs in order to convert with a composed component: jco, and a Map.
import { readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { transpileBytes } from "@bytecodealliance/jco-transpile";
import { ROOT, scratchFolder } from "../js/support/helpers.js";

const COMPONENTS = resolve(ROOT, process.env.SATCHEL_COMPONENTS ?? "target/components");

class Source {
  constructor(bytes) {
    this.size = () => BigInt(bytes.length);
    this.read = (offset, length) => bytes.subarray(Number(offset), Number(offset) + length);
  }
}

class Sink {
  constructor(keep) {
    const chunks = [];
    this.write = (bytes) => void chunks.push(bytes);
    this.finish = () => void keep(Buffer.concat(chunks));
  }
}

class Folder {
  #files;
  #prefix;

  constructor(files, prefix = "") {
    this.#files = files;
    this.#prefix = prefix;
  }

  open(path) {
    const bytes = this.#files.get(this.#prefix + path);
    if (bytes) return new Source(bytes);
    throw Object.assign(new Error(path), {
      payload: { code: "not-found", message: path, status: 0 },
    });
  }

  create(path) {
    return new Sink((bytes) => this.#files.set(this.#prefix + path, bytes));
  }

  remove(path) {
    for (const name of this.#files.keys()) {
      if (`${name}/`.startsWith(path ? `${this.#prefix}${path}/` : this.#prefix))
        this.#files.delete(name);
    }
  }

  subfolder(path) {
    return new Folder(this.#files, `${this.#prefix}${path}/`);
  }
}

const needed = {
  Source,
  Sink,
  Folder,
  now: () => BigInt(Date.now()),
  settings: () => [],
  report() {},
  lastWords: console.error,
};

/** Any other import is a class, which throws if it is called. */
const anyInterface = new Proxy(needed, { get: (known, name) => known[name] ?? class {} });

/** Returns the component's imports, and a function from a file to its Markdown. */
export async function load(name) {
  const component = await readFile(join(COMPONENTS, `${name}.wasm`));
  const options = {
    name,
    instantiation: "async",
    wasiShim: false,
    emitTypescriptDeclarations: false,
  };
  const { files, imports } = await transpileBytes(component, options);
  const script = join(scratchFolder(), "component.mjs");
  await writeFile(script, files[`${name}.js`]);
  const { instantiate } = await import(pathToFileURL(script));
  const { pipeline } = await instantiate(
    (path) => WebAssembly.compile(files[path]),
    Object.fromEntries(imports.map((name) => [name, anyInterface])),
  );
  function convert(filename, bytes) {
    const written = new Map();
    const source = new Source(Buffer.from(bytes));
    const { outcome } = pipeline.convert(
      source,
      filename,
      [["inlineMembers", "true"]],
      new Folder(written),
    );
    if (outcome.tag === "err") throw Object.assign(new Error(), outcome.val);
    return written.get("content.md").toString();
  }
  return { imports, convert };
}
