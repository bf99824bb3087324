// Puts the peers and the floor into an ignored folder, when they are first needed.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "..");
export const WORK = join(import.meta.dirname, ".work");
/** The corpus, the scans and the scorers may lie beside the checkout. */
export const SHARED = resolve(ROOT, "../shared");
/** Where Debian's `r-doc-pdf` puts them. */
export const MANUALS = "/usr/share/R/doc/manual";
export const VENV_PYTHON = join(WORK, "venv/bin/python");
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

export function npm(name, version) {
  const manifest = join(WORK, "node_modules", name, "package.json");
  if (existsSync(manifest) && JSON.parse(readFileSync(manifest)).version === version) return true;
  // npm removes each package that it has not saved.
  const flags = ["--save", "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund"];
  return succeeds("npm", ["install", ...flags, "--prefix", WORK, `${name}@${version}`]);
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
