// Runs one tool under V8: a job on each line of standard input, an answer on descriptor 3.

import { createWriteStream, readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { FLOOR_WASM } from "../install.js";
import { LIBRARIES } from "./libraries.js";

/** The last result, and the mean CPU time of as many calls as fill `batch` seconds. */
async function timed(work, batch = 0) {
  const started = process.cpuUsage();
  for (let calls = 1; ; calls++) {
    const result = await work();
    const { user, system } = process.cpuUsage(started);
    const seconds = (user + system) / 1e6;
    if (seconds >= batch) return [result, seconds / calls];
  }
}

function isBusy() {
  const others = readdirSync("/proc/self/task").filter((id) => Number(id) !== process.pid);
  try {
    return others.some((id) => readFileSync(`/proc/self/task/${id}/stat`, "utf8").includes(") R "));
  } catch {
    // A thread has just ended.
    return true;
  }
}

const residentPeak = () =>
  1024 * readFileSync("/proc/self/status", "utf8").match(/VmHWM:\s*(\d+)/)[1];

const satchelPackage = () => import("satchel-wasm");

async function inSession(folder, work) {
  const { createSatchel } = await satchelPackage();
  const { diskStores } = await import("satchel-wasm/node");
  const satchel = createSatchel(await diskStores(folder));
  return work(satchel.session("bench")).finally(() => satchel.close());
}

const loaded = {};

const JOBS = {
  async load({ library }) {
    loaded[library] ??= await LIBRARIES[library]();
    return {};
  },

  async convert({ library, path, batch, mayWait }) {
    await JOBS.load({ library });
    const [bytes, options] = [readFileSync(path), { filename: basename(path), mayWait }];
    const [result, seconds] = await timed(() => loaded[library](bytes, options), batch);
    return { memory: residentPeak(), ...result, seconds };
  },

  async ocr({ path, models }) {
    const { builtins, configureRuntime, convert, ocr } = await satchelPackage();
    configureRuntime({ maxMemoryBytes: 64 << 20 });
    const [bytes, preprocessors] = [readFileSync(path), [ocr({ models }), ...builtins()]];
    const [{ markdown, stats }, seconds] = await timed(() => convert(bytes, { preprocessors }));
    return { output: markdown, seconds, memory: stats.peakMemoryBytes };
  },

  async render({ path }) {
    const { render } = await satchelPackage();
    const pictures = render(readFileSync(path), { pages: "1" });
    return { seconds: (await timed(() => pictures.next()))[1] };
  },

  async floor({ path }) {
    // zip brings wasm-bindgen's imports along, and a scan calls none of them.
    const unused = new Proxy({}, { get: () => new Proxy({}, { get: () => () => {} }) });
    loaded.floor ??= await WebAssembly.instantiate(readFileSync(FLOOR_WASM), unused);
    const [floor, bytes] = [loaded.floor.instance.exports, readFileSync(path)];
    const start = floor.reserve(bytes.length);
    new Uint8Array(floor.memory.buffer).set(bytes, start);
    const [, seconds] = await timed(floor.scan);
    return { seconds };
  },

  upload: ({ folder, paths }) =>
    inSession(folder, async ({ uploads }) => {
      const { fileSource } = await import("satchel-wasm/node");
      for (const path of paths) {
        const { status, error } = await uploads.add(await fileSource(path));
        if (status !== "ready") throw new Error(error);
      }
      return {};
    }),

  tool: ({ folder, tool, input }) =>
    inSession(folder, async ({ tools }) => {
      const [{ text, isError }, seconds] = await timed(() => tools.call(tool, input));
      if (isError) throw new Error(text);
      return { output: text, seconds };
    }),

  store: ({ folder, paths }) =>
    inSession(folder, async ({ documents }) => {
      const content = [];
      for (const path of paths) content.push(await documents.store(readFileSync(path)));
      return { history: [{ role: "user", content }] };
    }),

  forModel: ({ folder, history }) =>
    inSession(folder, async (session) => {
      const { runtimeStats } = await satchelPackage();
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
for await (const line of createInterface(process.stdin)) {
  const job = JSON.parse(line);
  const answer = await JOBS[job.name](job).catch((error) => ({
    failure: "fails",
    reason: error.message ?? String(error),
  }));
  if (!job.keep) delete answer.output;
  // V8 goes on compiling and collecting on other threads, which would slow the next tool.
  while (isBusy()) await sleep(1);
  answers.write(`${JSON.stringify(answer)}\n`);
}
