// Turns the components into `generated/`: the core module of each, with and without Asyncify,
// the table of its functions, jco's declarations of them, and a list of modules for each loader.
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { transpileBytes } from "@bytecodealliance/jco-transpile";
import { asyncify } from "./asyncify.js";
import { importMemory, layoutOf } from "./import-memory.js";
import { toolTypes } from "./tool-types.js";
import { readInterfaces } from "./wit.js";
import { mayWait, worldSource } from "./world.js";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const ROOT = resolve(PACKAGE, "../..");
const COMPONENTS = resolve(ROOT, process.env.SATCHEL_COMPONENTS ?? "target/components");
const OUT = join(PACKAGE, "generated");

/** A Worker's bundle can leave out each list but the first. */
const LISTS = {
  core: ["converter", "files", "extras"],
  ocr: ["ocr"],
  renderer: ["renderer"],
  workbench: ["workbench"],
  none: [],
};
const NAMES = Object.values(LISTS).flat();
/** These may wait for their host. The renderer is handed all it needs. */
const WAITING = NAMES.filter((name) => name !== "renderer");
const interfaces = readInterfaces(join(ROOT, "wit"));

/**
 * @param {Record<string, string | Uint8Array>} files
 * @param {string} folder
 */
async function write(files, folder) {
  for (const [path, bytes] of Object.entries(files)) {
    const target = join(OUT, folder, path);
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, bytes);
  }
}

/**
 * One component's files, and what the loaders need to know of it.
 * @param {string} name
 */
async function generate(name) {
  const component = await readFile(join(COMPONENTS, `${name}.wasm`));
  const options = { name, base64Cutoff: 0, wasiShim: false };
  const output = await transpileBytes(component, { ...options, instantiation: "async" });
  const transpiled = /** @type {Record<string, Uint8Array<ArrayBuffer>>} */ (output.files);
  const core = transpiled[`${name}.core.wasm`];
  const module = new WebAssembly.Module(core);
  const waiting = WebAssembly.Module.imports(module)
    .filter(({ name }) => mayWait(name))
    .map(({ module, name }) => `${module}.${name}`);
  const { bytes, initialPages } = importMemory(core);
  const files = {
    ...Object.fromEntries(Object.entries(transpiled).filter(([path]) => path.endsWith(".d.ts"))),
    [`${name}.core.wasm`]: bytes,
    ...(WAITING.includes(name) && {
      [`${name}.asyncify.wasm`]: await asyncify(name, bytes, waiting),
    }),
    "world.js": worldSource(module, interfaces),
    "world.d.ts": "declare const world: (kinds: object) => never;\nexport default world;\n",
  };
  return { name, files, initialPages, layout: layoutOf(core), transpiled };
}

/**
 * A component's exports, for calls that need nothing of a host.
 * @param {Awaited<ReturnType<typeof generate>>} component
 */
async function withoutHost({ name, transpiled }) {
  const source = Buffer.from(transpiled[`${name}.js`]).toString("base64");
  const { instantiate } = await import(`data:text/javascript;base64,${source}`);
  const anything = new Proxy({}, { get: () => class {} });
  return instantiate(
    (/** @type {string} */ path) => WebAssembly.compile(transpiled[path]),
    new Proxy({}, { get: () => anything }),
  );
}

/**
 * workerd takes only modules that are imported statically.
 * @param {string[]} paths
 */
function staticList(paths) {
  const imports = paths.map((path, index) => `import m${index} from "../${path}";\n`);
  const entries = paths.map((path, index) => `  "${path}": m${index},\n`);
  return `${imports.join("")}export default {\n${entries.join("")}};\n`;
}

/**
 * Bundlers copy a file that is named in exactly this way.
 * @param {string[]} paths
 */
function urlList(paths) {
  const entries = paths.map(
    (path) => `  "${path}": () => new URL("./${path}", import.meta.url),\n`,
  );
  return `export default {\n${entries.join("")}};\n`;
}

/** The Postgres journal's statements, by name. The Rust host has the same file. */
async function statements() {
  const sql = await readFile(join(ROOT, "host/rust/src/stores/postgres.sql"), "utf8");
  const named = sql.split("-- name: ").slice(1);
  return Object.fromEntries(named.map((text) => text.trim().split(/\s(.*)/s, 2)));
}

const components = await Promise.all(NAMES.map(generate));
const [converter, files, , ocr] = components;
for (const stale of [OUT, join(PACKAGE, "dist")]) await rm(stale, { recursive: true, force: true });
for (const component of components) await write(component.files, component.name);
/** @type {(names: string[], kind: string) => string[]} */
const paths = (names, kind) => names.map((name) => `${name}/${name}.${kind}.wasm`);
const manifest = {
  initialPages: Object.fromEntries(
    components.map(({ name, initialPages }) => [name, initialPages]),
  ),
  filesLayout: files.layout,
  // Asked now, so that nobody need load the converter to find out what it accepts.
  builtins: (await withoutHost(converter)).preprocessor.preprocessors()[0].describe(),
  ocr: (await withoutHost(ocr)).recognize.describe(),
};
await write(
  {
    "manifest.js": `export default ${JSON.stringify(manifest, null, 2)};\n`,
    "manifest.d.ts": `declare const manifest: {
  initialPages: Record<${NAMES.map((name) => `"${name}"`).join(" | ")}, number>;
  filesLayout: { stackTop: number; staticsStart: number };
  builtins: { name: string; mimeTypes: string[]; roles: string[] };
  ocr: { name: string; mimeTypes: string[]; roles: string[] };
};
export default manifest;
`,
    "tools.d.ts": toolTypes((await withoutHost(files)).tools.definitions()),
    ...Object.fromEntries(
      Object.entries(LISTS).flatMap(([list, names]) => [
        [`modules/${list}.js`, staticList(paths(names, "core"))],
        [
          `modules/${list}.d.ts`,
          "declare const all: Record<string, WebAssembly.Module>;\nexport default all;\n",
        ],
      ]),
    ),
    "postgres.js": `export default ${JSON.stringify(await statements(), null, 2)};\n`,
    "postgres.d.ts": "declare const all: Record<string, string>;\nexport default all;\n",
    "urls.js": urlList([...paths(NAMES, "core"), ...paths(WAITING, "asyncify")]),
    "urls.d.ts": "declare const all: Record<string, () => URL>;\nexport default all;\n",
  },
  ".",
);
