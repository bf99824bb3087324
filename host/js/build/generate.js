// Turns the two components into `generated/`: jco's bindings, the core modules with and without
// Asyncify, and one list of those modules for each kind of loader.
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { transpileBytes } from "@bytecodealliance/jco-transpile";
import { asyncify } from "./asyncify.js";
import { importMemory } from "./import-memory.js";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const ROOT = resolve(PACKAGE, "../..");
const COMPONENTS = resolve(ROOT, process.env.SATCHEL_COMPONENTS ?? "target/components");
const OUT = join(PACKAGE, "generated");

/** Imports that answer from the host's memory. Every other import may return a promise. */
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

const maySuspend = (name) => !IMMEDIATE.has(name) && !/^\[(resource-|dtor)/.test(name);

async function transpile(component, name, options) {
  const { files } = await transpileBytes(component, {
    name,
    instantiation: "async",
    base64Cutoff: 0,
    nodejsCompat: false,
    wasiShim: false,
    noComponentErrorWrapping: true,
    minify: true,
    ...options,
  });
  // jco would look this up several times in each call, and Node's environment is slow to read.
  const bindings = new TextDecoder().decode(files[`${name}.js`]);
  files[`${name}.js`] = bindings.replace("globalThis?.process?.env?.JCO_DEBUG", "false");
  return files;
}

/** The imports and exports of a component's main module that may have to wait. */
function suspending(core) {
  const module = new WebAssembly.Module(core);
  const imports = WebAssembly.Module.imports(module).filter(({ name }) => maySuspend(name));
  const exports = WebAssembly.Module.exports(module)
    .map(({ name }) => name)
    .filter((name) => name.startsWith("satchel:") && maySuspend(name.split("#")[1]));
  return { imports, exports };
}

async function write(files, folder) {
  for (const [path, bytes] of Object.entries(files)) {
    const target = join(OUT, folder, path);
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, bytes);
  }
}

const isModule = (path) => path.endsWith(".wasm");

/** One component's files, and what the loaders need to know of it. */
async function generate(name) {
  const component = await readFile(join(COMPONENTS, `${name}.wasm`));
  const main = `${name}.core.wasm`;
  const blocking = await transpile(component, name, { emitTypescriptDeclarations: false });
  const { imports, exports } = suspending(blocking[main]);
  const files = await transpile(component, name, {
    asyncMode: "jspi",
    asyncImports: imports.map(({ module, name }) => `${module}#${name}`),
    asyncExports: exports,
  });
  const { bytes, initialPages } = importMemory(files[main]);
  files[main] = bytes;
  const modules = Object.keys(files).filter(isModule).sort();
  files[`${name}.asyncify.wasm`] = await asyncify(
    name,
    bytes,
    imports.map(({ module, name }) => `${module}.${name}`),
  );
  if (name === "converter") {
    files["converter.blocking.js"] = blocking["converter.js"];
    files["converter.blocking.d.ts"] = 'export { instantiate } from "./converter.js";\n';
  }
  return { name, files, initialPages, modules, blocking };
}

/** Asks the converter now what it accepts, so that nobody need load it to find out. */
async function describeBuiltins({ blocking }) {
  const { instantiate } = await import(pathToFileURL(join(OUT, "converter/converter.blocking.js")));
  const anything = new Proxy({}, { get: () => class {} });
  const converter = await instantiate(
    (path) => WebAssembly.compile(blocking[path]),
    new Proxy({}, { get: () => anything }),
  );
  return converter.preprocessor.preprocessors()[0].describe();
}

/** workerd takes only modules that are imported statically. */
function staticList(paths) {
  const imports = paths.map((path, index) => `import m${index} from "./${path}";\n`);
  const entries = paths.map((path, index) => `  "${path}": m${index},\n`);
  return `${imports.join("")}export default {\n${entries.join("")}};\n`;
}

/** Bundlers copy a file that is named in exactly this way. */
function urlList(paths) {
  const entries = paths.map(
    (path) => `  "${path}": () => new URL("./${path}", import.meta.url),\n`,
  );
  return `export default {\n${entries.join("")}};\n`;
}

const [converter, files] = await Promise.all(["converter", "files"].map(generate));
for (const stale of [OUT, join(PACKAGE, "dist")]) await rm(stale, { recursive: true, force: true });
for (const component of [converter, files]) await write(component.files, component.name);
const paths = [converter, files].flatMap(({ name, modules }) =>
  modules.map((path) => `${name}/${path}`),
);
const manifest = {
  initialPages: { converter: converter.initialPages, files: files.initialPages },
  builtins: await describeBuiltins(converter),
};
await write(
  {
    "manifest.js": `export default ${JSON.stringify(manifest, null, 2)};\n`,
    "manifest.d.ts": `declare const manifest: {
  initialPages: { converter: number; files: number };
  builtins: { name: string; mimeTypes: string[]; roles: string[] };
};
export default manifest;
`,
    "modules.js": staticList(paths),
    "modules.d.ts": "declare const all: Record<string, WebAssembly.Module>;\nexport default all;\n",
    "urls.js": urlList([
      ...paths,
      "converter/converter.asyncify.wasm",
      "files/files.asyncify.wasm",
    ]),
    "urls.d.ts": "declare const all: Record<string, () => URL>;\nexport default all;\n",
  },
  ".",
);
