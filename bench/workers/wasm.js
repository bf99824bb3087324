// Runs all wasm under V8: a job on each line of standard input, an answer on descriptor 3.

import { createWriteStream, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import {
  builtins,
  configureRuntime,
  convert,
  createSatchel,
  ocr,
  render,
  runtimeStats,
} from "satchel-wasm";
import { diskStores } from "satchel-wasm/node";
import { ANYDOC_WASM, FLOOR_WASM } from "../install.js";

async function timed(work) {
  const started = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(started);
  return [result, (user + system) / 1e6];
}

async function inSession(folder, work) {
  const satchel = createSatchel(await diskStores(folder));
  return work(satchel.session("bench")).finally(() => satchel.close());
}

let anydocExports;
let floor;

const JOBS = {
  async satchel({ path, mayWait }) {
    const bytes = readFileSync(path);
    // A call that can be aborted must be able to suspend, as one that reads from a network does.
    const signal = mayWait ? new AbortController().signal : undefined;
    const options = { filename: basename(path), signal };
    const [{ capabilities, stats }, seconds] = await timed(() => convert(bytes, options));
    return { capabilities, stats, seconds };
  },

  async ocr({ path, models }) {
    configureRuntime({ maxMemoryBytes: 64 << 20 });
    const [bytes, preprocessors] = [readFileSync(path), [ocr({ models }), ...builtins()]];
    const [{ markdown, stats }, seconds] = await timed(() => convert(bytes, { preprocessors }));
    return { output: markdown, seconds, memory: stats.peakMemoryBytes };
  },

  async render({ path }) {
    const pictures = render(readFileSync(path), { pages: "1" });
    return { seconds: (await timed(() => pictures.next()))[1] };
  },

  async anydoc({ path }) {
    const anydoc = await import(pathToFileURL(join(ANYDOC_WASM, "anydoc_wasm.js")));
    anydocExports ??= anydoc.initSync({
      module: readFileSync(join(ANYDOC_WASM, "anydoc_wasm_bg.wasm")),
    });
    const bytes = readFileSync(path);
    const format = path.endsWith(".csv") ? "csv" : undefined;
    const [, seconds] = await timed(() => anydoc.toMarkdownBytes(bytes, format));
    return { seconds, memory: anydocExports.memory.buffer.byteLength };
  },

  async floor({ path }) {
    // zip brings wasm-bindgen's imports along, and a scan calls none of them.
    const unused = new Proxy({}, { get: () => new Proxy({}, { get: () => () => {} }) });
    floor ??= (await WebAssembly.instantiate(readFileSync(FLOOR_WASM), unused)).instance.exports;
    const bytes = readFileSync(path);
    const start = floor.reserve(bytes.length);
    new Uint8Array(floor.memory.buffer).set(bytes, start);
    const [, seconds] = await timed(floor.scan);
    return { seconds };
  },

  store: ({ folder, paths }) =>
    inSession(folder, async ({ documents }) => {
      const content = [];
      for (const path of paths) content.push(await documents.store(readFileSync(path)));
      return { history: [{ role: "user", content }] };
    }),

  forModel: ({ folder, history }) =>
    inSession(folder, async (session) => {
      let sent = 0;
      const onReport = (files) => {
        for (const { outcome, bytes } of files) if (outcome === "file") sent += bytes;
      };
      const stream = session.forModelStream(history, { provider: "anthropic", onReport });
      await stream.pipeTo(new WritableStream());
      return { sent, memory: runtimeStats().peakMemoryBytes };
    }),
};

const answers = createWriteStream("", { fd: 3 });
const done = new Set();
for await (const line of createInterface(process.stdin)) {
  const job = JSON.parse(line);
  const answer = await JOBS[job.name](job).catch((error) => ({
    failure: "fails",
    reason: error.message,
  }));
  // The first time, much of the work is V8's own: it compiles what turns out to be hot.
  answers.write(`${JSON.stringify({ ...answer, isCold: !done.has(line) })}\n`);
  done.add(line);
}
