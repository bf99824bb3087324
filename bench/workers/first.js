// Times a library in a new process, from its import to the text of one file.
//
//   node bench/workers/first.js LIBRARY FILE

import { readFileSync, writeSync } from "node:fs";
import { basename } from "node:path";
import { LIBRARIES } from "./libraries.js";

const [library, path] = process.argv.slice(2);
const bytes = readFileSync(path);

const [cpu, start] = [process.cpuUsage(), performance.now()];
const convert = await LIBRARIES[library]();
const { output } = await convert(bytes, { filename: basename(path) });
const [{ user, system }, end] = [process.cpuUsage(cpu), performance.now()];

if (!output) throw new Error("There is no text.");
// Libraries log to standard output.
writeSync(3, JSON.stringify({ seconds: (user + system) / 1e6, clock: (end - start) / 1000 }));
// An exit would wait for what V8 is still compiling.
process.kill(process.pid, "SIGKILL");
