// A tool's times on a file are a list, with one for each round that it took part in.

export function median(figures = []) {
  const sorted = figures.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const geometricMean = (figures) =>
  Math.exp(figures.reduce((sum, figure) => sum + Math.log(figure), 0) / figures.length);

/** Round by round, so that a slow spell of the machine falls on both sides. */
export const ratios = (figures = [], bases = []) =>
  figures.slice(0, bases.length).map((figure, round) => figure / bases[round]);

export const timeRatios = (file, tool, base) =>
  ratios(file?.[tool.name]?.seconds, file?.[base.name]?.seconds);

/** One figure for each round, from each file's list. A list that is shorter starts over. */
export function acrossFiles(lists, combine) {
  const length = Math.max(0, ...lists.map((list) => list.length));
  return Array.from({ length }, (_, round) =>
    combine(lists.map((list) => list[round % list.length])),
  );
}

/** `tool`'s time over `base`'s on the files that both convert, and on how many it is below 1. */
export function meanRatios(files, tool, base) {
  const lists = files.map((file) => timeRatios(file, tool, base)).filter((it) => it.length > 0);
  const wins = lists.filter((list) => median(list) < 1).length;
  return { means: acrossFiles(lists, geometricMean), count: lists.length, wins };
}
