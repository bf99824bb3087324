// Lets tools take turns on a file, which spreads the machine's noise over all of them.

import { median } from "./statistics.js";
import { typeOf } from "./tools.js";

export const takes = (tool, path) => tool.types?.includes(typeOf(path)) ?? true;

/** Why a tool cannot take part, if it cannot. */
export function absence(tool, { without }) {
  if (without.includes(tool.name)) return "not run";
  tool.isInstalled ??= tool.install?.() ?? true;
  return tool.isInstalled ? undefined : "missing";
}

const total = (samples) => samples.reduce((sum, { seconds }) => sum + seconds, 0);

/** One tool's runs on one file. */
class Runner {
  #warmings = [];
  #samples = [];
  #failed;

  constructor(tool, path, options) {
    Object.assign(this, { tool, path, options });
    this.isSpared = !tool.isPeer || options.rivals?.includes(tool);
  }

  async #add(samples) {
    const { batch, limit, enough } = this.options;
    if (this.#failed || (!this.isSpared && total(samples) >= enough)) return;
    const failure = absence(this.tool, this.options);
    const job = { batch, limit: this.isSpared ? undefined : limit };
    const sample = failure ? { failure } : await this.tool.run(this.path, job);
    if (sample.failure) this.#failed = { ...sample, limit };
    else samples.push(sample);
  }

  /** At first, much of the work is V8's own: it compiles what turns out to be hot. */
  async warm() {
    if (this.tool.needsWarming) await this.#add(this.#warmings);
  }

  async round() {
    // Compiling is a lesser part of so long a run, so that run stands.
    const isSlow = !this.isSpared && this.#warmings[0]?.seconds > this.options.limit / 2;
    if (!isSlow) await this.#add(this.#samples);
  }

  summary() {
    if (this.#failed) return this.#failed;
    const samples = this.#samples.length > 0 ? this.#samples : this.#warmings;
    const all = (key) => samples.map((sample) => sample[key]);
    const known = (...keys) => keys.filter((key) => samples[0][key] !== undefined);
    return Object.fromEntries([
      ...known("seconds", "clock").map((key) => [key, all(key)]),
      ...known("memory", "bytesRead", "hostCalls").map((key) => [key, median(all(key))]),
    ]);
  }
}

/**
 * For each file, the figures of each tool that takes it, by name. Satchel and its `rivals` run
 * every round. Another peer is done after `enough` seconds on a file, or ended at `limit`.
 */
export async function raceAll(paths, tools, options) {
  const { rounds, warmings = 1 } = options;
  const files = paths.map((path) =>
    tools.filter((tool) => takes(tool, path)).map((tool) => new Runner(tool, path, options)),
  );
  for (let pass = 0; pass < warmings; pass++) for (const it of files.flat()) await it.warm();
  for (let round = 0; round < rounds; round++) for (const it of files.flat()) await it.round();
  return files.map((runners) =>
    Object.fromEntries(runners.map((runner) => [runner.tool.name, runner.summary()])),
  );
}

export const race = async (path, tools, options) => (await raceAll([path], tools, options))[0];
