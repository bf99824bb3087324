// A document as a web page, for Chromium to print.

import { drawn } from "./tables.js";

export const FONTS = [
  "Liberation Serif",
  "Liberation Sans",
  "Carlito",
  "Open Sans",
  "DejaVu Serif",
];
const FRAMES = {
  none: "",
  rule: "border: 1px solid #777; padding: 8pt",
  shade: "background: #e9eef5; padding: 8pt; border-radius: 5pt",
};
const TICK = '<path d="M2 2 L10 10 M10 2 L2 10" stroke="black"/>';

const tag = (name, style, inner) => `<${name} style="${style}">${inner}</${name}>`;
const each = (items, write) => items.map(write).join("");

function table(block) {
  const sum = block.columns.reduce((all, { share }) => all + share, 0);
  const cell = (it) => {
    const style = [
      `text-align: ${it.align}; vertical-align: top; padding: ${block.padding}pt 4pt`,
      ...it.sides.map((side) => `border-${side}: 1px solid #333`),
      it.bold ? "font-weight: bold" : "",
      it.indent ? "padding-left: 14pt" : "",
      it.isShaded ? "background: #dde6f0" : "",
    ];
    return `<td colspan=${it.span} rowspan=${it.down} style="${style.join(";")}">${it.text}</td>`;
  };
  return tag(
    "table",
    `width: ${100 * block.width}%; border-collapse: collapse; margin: 0.9em 0; break-inside: avoid`,
    each(block.columns, ({ share }) => `<col style="width: ${(100 * share) / sum}%">`) +
      each(drawn(block), (row) => `<tr>${each(row.filter(Boolean), cell)}</tr>`),
  );
}

export function html({ style, blocks }) {
  const write = (list) => each(list, (block) => writers[block.type](block));
  const writers = {
    table,
    heading({ level, text }) {
      const [scale, face] = style.levels[level - 1];
      const rules = [
        `font-size: ${scale}em; margin: 0.8em 0 0.4em; break-after: avoid`,
        face === "bold" ? "font-weight: bold" : "",
        face === "capitals" ? "font-variant: small-caps" : "",
        level === 1 && style.centresTitle ? "text-align: center" : "",
      ];
      return tag("div", rules.join(";"), text);
    },
    paragraph({ text, scale = 1 }) {
      const start =
        style.indents && scale === 1 ? "text-indent: 1.2em; margin: 0" : "margin: 0.6em 0";
      const align = style.isJustified ? "justify" : "left";
      return tag("p", `font-size: ${scale}em; text-align: ${align}; ${start}`, text);
    },
    lines({ texts, boldFirst, isCentred }) {
      const lines = texts.map((text, at) => (boldFirst && !at ? `<b>${text}</b>` : text));
      return tag("p", isCentred ? "text-align: center" : "", lines.join("<br>"));
    },
    list: ({ texts, isNumbered }) =>
      tag(
        isNumbered ? "ol" : "ul",
        "padding-left: 1.6em",
        each(texts, (it) => `<li>${it}</li>`),
      ),
    choices: ({ choices }) =>
      each(choices, ({ text, isTicked }) => {
        const box = `<rect x=1 y=1 width=10 height=10 fill="none" stroke="black"/>`;
        return `<p><svg width=12 height=12>${box}${isTicked ? TICK : ""}</svg>&ensp;${text}</p>`;
      }),
    beside: ({ sides, frame }) =>
      tag(
        "div",
        `display: flex; gap: ${style.gutter}pt; margin: 1.2em 0; break-inside: avoid`,
        each(sides, (side) => tag("div", `flex: 1; min-width: 0; ${FRAMES[frame]}`, write(side))),
      ),
    columns: ({ count, blocks }) =>
      tag("div", `columns: ${count}; column-gap: ${style.gutter}pt`, write(blocks)),
  };
  const [width, height] = style.page;
  return `<!doctype html><meta charset="utf-8">
    <style>@page { size: ${width}pt ${height}pt; margin: ${style.margin}pt }</style>
    <body style="margin: 0; font: ${style.size}pt/${style.leading} '${FONTS[style.font]}'">${write(blocks)}`;
}
