// A document as LaTeX, for pdfTeX to print.

import { drawn } from "./tables.js";

const FONTS = ["cmr", "ptm", "phv", "ppl", "pbk"];
const ALIGN = { left: "\\raggedright", center: "\\centering", right: "\\raggedleft" };
const FACES = { bold: "\\bfseries", capitals: "\\scshape", plain: "" };

const each = (items, write, between = "\n") => items.map(write).join(between);
const escaped = (text) =>
  text.replace(/[$%&]/g, "\\$&").replaceAll("—", "---").replaceAll("€", "EUR");

function table(block) {
  const sum = block.columns.reduce((all, { share }) => all + share, 0);
  const cell = (it, x) => {
    const { span = 1, sides = block.rules.match(/grid|columns/) ? ["left", "right"] : [] } =
      it ?? {};
    const share = block.columns.slice(x, x + span).reduce((all, column) => all + column.share, 0);
    const width = `\\dimexpr ${((block.width * share) / sum).toFixed(3)}\\linewidth-9pt\\relax`;
    const [left, right] = ["left", "right"].map((side) => (sides.includes(side) ? "|" : ""));
    const colour = it?.isShaded ? "\\cellcolor{blue!12}" : "";
    const text = `${it?.indent ? "\\leftskip10pt " : ""}${it?.bold ? "\\bfseries " : ""}${escaped(it?.text ?? "")}`;
    const format = `${x ? "" : left}>{${ALIGN[it?.align ?? "left"]}\\arraybackslash}p{${width}}${right}`;
    return `\\multicolumn{${span}}{${format}}{${colour}${text}}`;
  };
  const rows = drawn(block);
  const rules = (cells, side) => {
    const ruled = cells.filter((it) => it?.sides.includes(side));
    const isWhole = ruled.reduce((all, it) => all + it.span, 0) === block.columns.length;
    return isWhole ? "\\hline" : each(ruled, (it) => `\\cline{${it.x + 1}-${it.x + it.span}}`, "");
  };
  const row = (cells, y) => {
    const ending = rows.flatMap((it, top) =>
      it.filter((cell) => cell && top + cell.down === y + 1),
    );
    return `${each(cells, (it) => cell(it, it?.x ?? 0), " & ")} \\\\ ${rules(ending, "bottom")}`;
  };
  return `\\par\\medskip\\noindent{\\tabcolsep4pt\\def\\arraystretch{${1 + block.padding / 8}}%
\\begin{tabular}[t]{${"l".repeat(block.columns.length)}} ${rules(rows[0], "top")}
${each(rows, row)}
\\end{tabular}}\\par\\bigskip`;
}

export function tex({ style, blocks }) {
  const sized = (scale) =>
    `\\fontsize{${scale * style.size}}{${scale * style.size * style.leading}}\\selectfont`;
  const setting = style.isJustified ? "\\sloppy" : "\\raggedright";
  const write = (list) => each(list, (block) => writers[block.type](block));
  const writers = {
    table,
    heading({ level, text }) {
      const [scale, face] = style.levels[level - 1];
      const align = level === 1 && style.centresTitle ? ALIGN.center : ALIGN.left;
      return `\\par\\addvspace{1em}{${sized(scale)}${FACES[face]}${align}\\noindent ${text}\\par}\\nobreak\\vspace{0.4em}`;
    },
    paragraph({ text, scale = 1 }) {
      const [start, end] =
        style.indents && scale === 1 ? ["\\hspace*{1.2em}", ""] : ["", "\\medskip"];
      return `{${sized(scale)} ${start}${escaped(text)}\\par}${end}`;
    },
    lines({ texts, boldFirst, isCentred }) {
      const line = (text, at) => (boldFirst && !at ? `\\textbf{${text}}` : text);
      return `{${isCentred ? ALIGN.center : ALIGN.left} ${each(texts, line, "\\\\")}\\par}\\bigskip`;
    },
    list({ texts, isNumbered }) {
      const name = isNumbered ? "enumerate" : "itemize";
      return `\\begin{${name}}${each(texts, (it) => `\\item ${it}`)}\\end{${name}}`;
    },
    choices: ({ choices }) =>
      each(choices, (it) => `$\\${it.isTicked ? "boxtimes" : "square"}$\\enspace ${it.text}\\par`),
    beside({ sides, frame }) {
      const gaps = style.gutter * (sides.length - 1) + (frame === "none" ? 1 : 17) * sides.length;
      const box = { none: "", rule: "\\fbox", shade: "\\colorbox{blue!8}" }[frame];
      const side = (blocks) =>
        `${box}{\\begin{minipage}[t]{\\dimexpr(\\linewidth-${gaps}pt)/${sides.length}\\relax}${setting}\\vspace{0pt}${write(blocks)}\\end{minipage}}`;
      return `\\par\\medskip\\noindent${each(sides, side, "\\hfill")}\\par\\bigskip`;
    },
    columns: ({ count, blocks }) =>
      count > 1 ? `\\begin{multicols}{${count}}${write(blocks)}\\end{multicols}` : write(blocks),
  };
  const [width, height] = style.page;
  return `\\RequirePackage{fix-cm}\\documentclass{article}
\\usepackage[paperwidth=${width}bp,paperheight=${height}bp,margin=${style.margin}bp]{geometry}
\\usepackage[table]{xcolor}\\usepackage{multicol,amssymb}
\\renewcommand\\rmdefault{${FONTS[style.font]}}\\renewcommand\\labelitemi{$\\bullet$}
\\pagestyle{empty}\\parindent0pt\\fboxsep8pt\\columnsep${style.gutter}pt
\\begin{document}${sized(1)}${setting}
${write(blocks)}
\\end{document}`;
}
