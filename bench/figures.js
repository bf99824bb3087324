// How figures are written. A figure that was not measured is `NaN` or `undefined`.

export const MIB = 1 << 20;

export function rounded(figure) {
  if (!Number.isFinite(figure)) return "–";
  return figure >= 100 ? Math.round(figure).toLocaleString("en") : figure.toPrecision(3);
}

export const time = (seconds) =>
  seconds < 1 ? `${rounded(seconds * 1000)} ms` : `${rounded(seconds)} s`;
export const mebibytes = (bytes) => `${rounded(bytes / MIB)} MiB`;
export const times = (ratio) => `${rounded(ratio)}×`;

export const failureText = ({ failure }, limit) =>
  failure === "timeout" ? `over ${limit} s` : failure;

export function table(heads, rows) {
  const lines = [heads, heads.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** The geometric mean of `tool`'s time over `base`'s, on the files that both convert. */
export function meanRatio(files, tool, base) {
  const ratios = files.map((file) => file[tool.name]?.seconds / file[base.name]?.seconds);
  const logs = ratios.filter(Number.isFinite).map(Math.log);
  const mean = Math.exp(logs.reduce((sum, log) => sum + log, 0) / logs.length);
  return { mean, count: logs.length, wins: logs.filter((log) => log < 0).length };
}
