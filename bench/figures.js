// How figures are written. A figure that was not measured is `NaN` or `undefined`.

import { median } from "./statistics.js";

export const MIB = 1 << 20;

export function rounded(figure) {
  if (!Number.isFinite(figure)) return "–";
  return figure >= 99.95 ? Math.round(figure).toLocaleString("en") : figure.toPrecision(3);
}

/** Writes a figure in the unit that suits `like`, which `spread` leaves off the extremes. */
const inUnit =
  (unitFor) =>
  (figure, { like = figure, isBare = false } = {}) => {
    const [size, name] = unitFor(like);
    return rounded(figure / size) + (isBare ? "" : name);
  };

const plain = inUnit(() => [1, ""]);
export const time = inUnit((seconds) => (seconds < 1 ? [0.001, " ms"] : [1, " s"]));
export const mebibytes = inUnit(() => [MIB, " MiB"]);
export const times = inUnit(() => [1, "×"]);
export const percent = inUnit(() => [0.01, "%"]);

/** The median, with the least and the most. */
export function spread(figures = [], text = plain) {
  const like = median(figures);
  const [least, most] = [Math.min(...figures), Math.max(...figures)].map((figure) =>
    text(figure, { like, isBare: true }),
  );
  return `${text(like)} (${figures.length > 1 ? `${least} to ${most}` : "one run"})`;
}

export const failureText = ({ failure, limit }) =>
  failure === "timeout" ? `over ${limit} s` : failure;

export function table(heads, rows) {
  const lines = [heads, heads.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
