// Rewrites the snapshots of the public surfaces, and records this version's stored data unless
// that has been done. The command line and the npm package must be built.
//
//   node tests/compat/update.js
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../js/support/helpers.js";
import { record } from "./support/record.js";
import { FIXTURES, STORES } from "./support/stores.js";
import { SURFACES } from "./support/surfaces.js";

for (const { snapshot, read } of SURFACES)
  writeFileSync(snapshot, `${(await read()).join("\n")}\n`);

const { version } = JSON.parse(readFileSync(join(ROOT, "host/js/package.json")));
for (const name of Object.keys(STORES)) {
  const folder = join(FIXTURES, version, name);
  if (!existsSync(folder)) await record(name, folder);
}
