// Draws CPU time and peak memory as bars, each file on a scale of its own.

import { failureText, mebibytes, time } from "./figures.js";
import { CONVERTERS, PEERS } from "./tools.js";

const FILES = ["fullrefman.pdf", "images150.pdf", "rows200k.xlsx", "long.docx"];
const COLUMNS = [
  { title: "CPU time", key: "seconds", text: time, x: 150 },
  { title: "Peak memory: wasm's linear, or resident", key: "memory", text: mebibytes, x: 480 },
];
const [WIDTH, LONGEST_BAR, LINE] = [800, 240, 19];

const label = (x, y, text, weight = "normal") =>
  `<text x="${x}" y="${y}" font-weight="${weight}">${text}</text>`;

function bars(file, tool, y, limit) {
  const figures = file[tool.name];
  if (figures.failure) return [label(COLUMNS[0].x, y, failureText(figures, limit))];
  const colour = PEERS.includes(tool) ? "#a5adb8" : "#1a6fd4";
  return COLUMNS.flatMap(({ key, text, x }) => {
    const most = Math.max(...CONVERTERS.map(({ name }) => file[name]?.[key] ?? 0));
    const width = Math.ceil((LONGEST_BAR * figures[key]) / most);
    return [
      `<rect x="${x}" y="${y - 11}" width="${width}" height="13" fill="${colour}"/>`,
      label(x + width + 6, y, text(figures[key])),
    ];
  });
}

export function chart(files, limit) {
  let y = 24;
  const shapes = COLUMNS.map(({ x, title }) => label(x, y, title, "bold"));
  for (const name of FILES.filter((name) => files[name])) {
    y += LINE + 8;
    shapes.push(label(12, y, name, "bold"));
    for (const tool of CONVERTERS.filter((tool) => files[name][tool.name])) {
      y += LINE;
      shapes.push(label(12, y, tool.name), ...bars(files[name], tool, y, limit));
    }
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + LINE}" font-family="sans-serif" font-size="13" fill="#1f2328">
<title>CPU time and peak memory of Satchel and other converters</title>
<rect width="100%" height="100%" fill="#fff"/>
${shapes.join("\n")}
</svg>
`;
}
