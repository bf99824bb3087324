// Lets tools take turns on a file, which spreads the machine's noise over all of them.

import { typeOf } from "./tools.js";

export function median(figures) {
  const sorted = figures.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const takes = (tool, path) => tool.types?.includes(typeOf(path)) ?? true;

/** Why a tool cannot take part, if it cannot. */
export function absence(tool, { without }) {
  if (without.includes(tool.name)) return "not run";
  tool.isInstalled ??= tool.install?.() ?? true;
  return tool.isInstalled ? undefined : "missing";
}

function summary(samples) {
  const failed = samples.find(({ failure }) => failure);
  if (failed) return failed;
  const known = ["seconds", "memory", "bytesRead", "hostCalls"].filter((key) => key in samples[0]);
  const medians = known.map((key) => [key, median(samples.map((sample) => sample[key]))]);
  return { ...Object.fromEntries(medians), runs: samples.length };
}

/**
 * The medians of each tool that takes the file, by its name. A tool sits out the remaining
 * `rounds` once it has failed, or has spent `enough` seconds.
 */
export async function race(path, tools, options) {
  const { rounds, enough, limit } = options;
  const runners = tools
    .filter((tool) => takes(tool, path))
    .map((tool) => ({ tool, samples: [], spent: 0 }));
  for (let round = 0; round < rounds; round++) {
    for (const runner of runners.filter(({ spent }) => spent < enough)) {
      const failure = absence(runner.tool, options);
      const { output: _, ...sample } = failure ? { failure } : await runner.tool.run(path, limit);
      runner.samples.push(sample);
      runner.spent += sample.failure ? enough : sample.seconds;
    }
  }
  return Object.fromEntries(runners.map(({ tool, samples }) => [tool.name, summary(samples)]));
}
