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

const warm = (samples) => samples.filter(({ isCold }) => !isCold);

function summary(all) {
  const failed = all.find(({ failure }) => failure);
  if (failed) return failed;
  const samples = warm(all).length > 0 ? warm(all) : all;
  const known = ["seconds", "memory", "bytesRead", "hostCalls"].filter((key) => key in samples[0]);
  const medians = known.map((key) => [key, median(samples.map((sample) => sample[key]))]);
  return { ...Object.fromEntries(medians), runs: samples.length };
}

/**
 * The medians of each tool that takes the file, by its name. A tool is done after `rounds` warm
 * runs, a failure, or `enough` seconds.
 */
export async function race(path, tools, options) {
  const { rounds, enough, limit } = options;
  const runners = tools
    .filter((tool) => takes(tool, path))
    .map((tool) => ({ tool, samples: [], spent: 0 }));
  const goesOn = ({ samples, spent }) => warm(samples).length < rounds && spent < enough;
  while (runners.some(goesOn)) {
    for (const runner of runners.filter(goesOn)) {
      const failure = absence(runner.tool, options);
      const { output: _, ...sample } = failure ? { failure } : await runner.tool.run(path, limit);
      runner.samples.push(sample);
      runner.spent += sample.failure ? enough : sample.seconds;
    }
  }
  return Object.fromEntries(runners.map(({ tool, samples }) => [tool.name, summary(samples)]));
}
