// Puts the peers, the floor and the large files into an ignored folder, when they are first needed.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "..");
export const WORK = join(import.meta.dirname, ".work");
/** The corpus, the table scorer and the generator of large files lie beside the checkout. */
export const SHARED = resolve(ROOT, "../shared");
export const VENV_PYTHON = join(WORK, "venv/bin/python");
export const ANYDOC_WASM = join(WORK, "node_modules/@firecrawl/anydoc-wasm");
export const FLOOR_WASM = join(WORK, "floor/wasm32-unknown-unknown/release/floor.wasm");

function succeeds(program, args, env) {
  mkdirSync(WORK, { recursive: true });
  const options = { stdio: ["ignore", 2, 2], env: { ...process.env, ...env } };
  return spawnSync(program, args, options).status === 0;
}

function once(name, install) {
  const mark = join(WORK, `${encodeURIComponent(name)}.installed`);
  if (!existsSync(mark) && install()) writeFileSync(mark, "");
  return existsSync(mark);
}

export function pip(requirement) {
  const install = () =>
    (existsSync(VENV_PYTHON) || succeeds("python3", ["-m", "venv", join(WORK, "venv")])) &&
    succeeds(VENV_PYTHON, ["-m", "pip", "install", "--quiet", requirement]);
  return once(requirement, install);
}

export function npm(spec) {
  return once(spec, () => succeeds("npm", ["install", "--no-audit", "--prefix", WORK, spec]));
}

export function buildFloor() {
  // Where xtask puts a toolchain, if the active one lacks the target.
  const local = (program) => join(ROOT, ".toolchain/rust/bin", program);
  const [cargo, rustc] = ["cargo", "rustc"].map((name) =>
    existsSync(local(name)) ? local(name) : name,
  );
  const manifest = join(import.meta.dirname, "floor/Cargo.toml");
  const flags = "--quiet --release --target wasm32-unknown-unknown".split(" ");
  return succeeds(cargo, ["build", ...flags, "--manifest-path", manifest], {
    RUSTC: rustc,
    RUSTFLAGS: "-Ctarget-feature=+simd128",
    CARGO_TARGET_DIR: join(WORK, "floor"),
  });
}

/** A folder of generated files, or nothing if there is no generator. */
export function generate(name, args = []) {
  const [folder, generator] = [join(WORK, name), join(SHARED, "big/generate.py")];
  if (existsSync(folder)) return folder;
  const unfinished = `${folder}.new`;
  if (!existsSync(generator) || !succeeds("python3", [generator, unfinished, ...args])) return;
  renameSync(unfinished, folder);
  return folder;
}
