// Each public surface as sorted lines, one for each thing that a caller may rely on.
import { join } from "node:path";
import { run } from "../../js/support/helpers.js";
import { CLI } from "../../serve/support/server.js";
import { javascriptSurface } from "./javascript.js";
import { rustSurface } from "./rust.js";
import { witSurface } from "./wit.js";

async function commandLineSurface(...command) {
  const help = await run(CLI, [...command, "--help"]);
  const flags = help.match(/(?<=^ +(-\w, )?)--[\w-]+( <.*?>)?|(?<=^ +)-\w(?=,)|(?<=\[)env: \w+/gm);
  const lines = flags.map((flag) => ["satchel", ...command, flag].join(" "));
  const listed = help.match(/^Commands:\n(.+\n)+/m)?.[0].match(/(?<=^ {2})\w\S*/gm) ?? [];
  for (const name of listed.filter((name) => name !== "help"))
    lines.push(...(await commandLineSurface(...command, name)));
  return lines;
}

const READERS = {
  wit: witSurface,
  rust: rustSurface,
  javascript: javascriptSurface,
  "command-line": commandLineSurface,
};

export const SURFACES = Object.entries(READERS).map(([name, read]) => ({
  name,
  snapshot: join(import.meta.dirname, `../surfaces/${name}.txt`),
  read: async () => [...new Set(await read())].sort(),
}));
