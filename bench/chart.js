// Draws CPU time and peak memory as bars, each file on a scale of its own.

import { failureText, mebibytes, time } from "./figures.js";
import { median } from "./statistics.js";
import { CONVERTERS, PEERS } from "./tools.js";

const FILES = ["fullrefman.pdf", "images150.pdf", "rows200k.xlsx", "long.docx"];
const COLUMNS = [
  { title: "CPU time: median, least and most", of: (it) => it?.seconds, text: time, x: 150 },
  {
    title: "Peak memory: wasm's linear, or resident",
    of: (it) => it?.memory && [it.memory],
    text: mebibytes,
    x: 480,
  },
];
const [WIDTH, LONGEST_BAR, LINE] = [800, 240, 19];

const label = (x, y, text, weight = "normal") =>
  `<text x="${x}" y="${y}" font-weight="${weight}">${text}</text>`;

function bars(file, tool, y) {
  const figures = file[tool.name];
  if (figures.failure) return [label(COLUMNS[0].x, y, failureText(figures))];
  const colour = PEERS.includes(tool) ? "#a5adb8" : "#1a6fd4";
  return COLUMNS.flatMap(({ of, text, x }) => {
    const longest = Math.max(...CONVERTERS.flatMap(({ name }) => of(file[name]) ?? []));
    const all = of(figures);
    const [least, middle, most] = [Math.min(...all), median(all), Math.max(...all)].map((figure) =>
      Math.ceil((LONGEST_BAR * figure) / longest),
    );
    return [
      `<rect x="${x}" y="${y - 11}" width="${middle}" height="13" fill="${colour}"/>`,
      ...(most > least
        ? [`<path d="M${x + least} ${y - 4.5}H${x + most}" stroke="#1f2328"/>`]
        : []),
      label(x + most + 6, y, text(median(all))),
    ];
  });
}

export function chart(files) {
  let y = 24;
  const shapes = COLUMNS.map(({ x, title }) => label(x, y, title, "bold"));
  for (const name of FILES.filter((name) => files[name])) {
    y += LINE + 8;
    shapes.push(label(12, y, name, "bold"));
    for (const tool of CONVERTERS.filter((tool) => files[name][tool.name])) {
      y += LINE;
      shapes.push(label(12, y, tool.name), ...bars(files[name], tool, y));
    }
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + LINE}" font-family="sans-serif" font-size="13" fill="#1f2328">
<title>CPU time and peak memory of Satchel and other converters</title>
<rect width="100%" height="100%" fill="#fff"/>
${shapes.join("\n")}
</svg>
`;
}
