// What a user gets: the packed tarball, installed in a folder outside the checkout.
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run, scratchFolder } from "./helpers.js";

const manifestOf = (folder) => JSON.parse(readFileSync(join(ROOT, folder, "package.json")));

/** Returns a new project, whose only dependency is the package. */
export async function installPackage() {
  const project = scratchFolder();
  const pack = ["pack", "--workspace", "satchel-wasm", "--pack-destination", project];
  await run("npm", pack, { cwd: ROOT });
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  const tarball = `./satchel-wasm-${manifestOf("host/js").version}.tgz`;
  await run("npm", ["install", "--offline", "--no-audit", tarball], { cwd: project });
  return project;
}

/** Copies an example into the project. It finds only the packages that it declares. */
export function copyExample(project, name) {
  const example = join("examples", name);
  const filter = (path) => !/(node_modules|\.wrangler|dist)$/.test(path);
  cpSync(join(ROOT, example), join(project, name), { recursive: true, filter });
  const { "satchel-wasm": _installed, ...others } = manifestOf(example).dependencies;
  for (const other of Object.keys(others))
    symlinkSync(join(ROOT, "node_modules", other), join(project, "node_modules", other));
  return join(project, name);
}
