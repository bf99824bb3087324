import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const BINARYEN = createRequire(import.meta.url).resolve("binaryen/package.json");
const CACHE = fileURLToPath(new URL("../node_modules/.cache/asyncify", import.meta.url));

/** What rustc emits. With all features on, wasm-opt would write some that Node 20 lacks. */
const FEATURES = [
  "bulk-memory",
  "bulk-memory-opt",
  "call-indirect-overlong",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
  "simd",
];

/** Lets a core module suspend in `imports`. It is slow, so the last result for `name` is kept. */
export async function asyncify(name, core, imports) {
  const flags = [
    ...FEATURES.map((feature) => `--enable-${feature}`),
    "--optimize-level=1",
    "--asyncify",
    `--pass-arg=asyncify-imports@${imports.map(({ module, name }) => `${module}.${name}`)}`,
  ];
  const hash = createHash("sha256").update(await readFile(BINARYEN));
  const folder = join(CACHE, name);
  const cached = join(folder, `${hash.update(flags.join()).update(core).digest("hex")}.wasm`);
  if (!existsSync(cached)) {
    const [input, output] = [join(folder, "input.wasm"), join(folder, "output.wasm")];
    await rm(folder, { recursive: true, force: true });
    await mkdir(folder, { recursive: true });
    await writeFile(input, core);
    const wasmOpt = join(dirname(BINARYEN), "bin/wasm-opt");
    await promisify(execFile)(process.execPath, [wasmOpt, input, ...flags, "-o", output]);
    await rename(output, cached);
  }
  return readFile(cached);
}
