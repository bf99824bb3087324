// A document as flat OpenDocument text, for LibreOffice to print.

import { FONTS } from "./html.js";
import { drawn } from "./tables.js";

const NAMESPACES = Object.entries({
  office: "office",
  style: "style",
  text: "text",
  table: "table",
  fo: "xsl-fo-compatible",
}).map(([name, id]) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${id}:1.0"`);
const ALIGN = { left: "start", center: "center", right: "end" };
const FRAMES = {
  none: 'fo:padding="0pt"',
  rule: 'fo:padding="8pt" fo:border="0.6pt solid #777777"',
  shade: 'fo:padding="8pt" fo:background-color="#e9eef5"',
};

const each = (items, write) => items.map(write).join("");

export function odt({ style, blocks }) {
  const styles = [];
  function styled(family, properties, inner = "") {
    const name = `S${styles.length}`;
    const own = `<style:${family}-properties ${properties}`;
    const body =
      family === "section" ? `${own}>${inner}</style:section-properties>` : `${own}/>${inner}`;
    styles.push(`<style:style style:name="${name}" style:family="${family}">${body}</style:style>`);
    return name;
  }

  function p(text, { scale = 1, face, align = "start", above = 0, below = 0, more = "" } = {}) {
    const size = scale * style.size;
    const type = [
      `fo:font-family="${FONTS[style.font]}" fo:font-size="${size}pt"`,
      face === "bold" ? 'fo:font-weight="bold"' : "",
      face === "capitals" ? 'fo:font-variant="small-caps"' : "",
    ];
    const name = styled(
      "paragraph",
      `fo:text-align="${align}" fo:line-height="${size * style.leading}pt" ${more}
       fo:margin-top="${above * size}pt" fo:margin-bottom="${below * size}pt"`,
      `<style:text-properties ${type.join(" ")}/>`,
    );
    return `<text:p text:style-name="${name}">${text}</text:p>`;
  }

  function grid(widths, rows) {
    const width = widths.reduce((sum, it) => sum + it);
    const name = styled(
      "table",
      `style:width="${width}pt" table:align="left" table:border-model="collapsing"
       fo:margin-top="9pt" fo:margin-bottom="9pt" style:may-break-between-rows="false"`,
    );
    const column = (it) =>
      `<table:table-column table:style-name="${styled("table-column", `style:column-width="${it}pt"`)}"/>`;
    const whole = styled("table-row", 'fo:keep-together="always"');
    const row = (cells) =>
      `<table:table-row table:style-name="${whole}">${cells}</table:table-row>`;
    return `<table:table table:style-name="${name}">${each(widths, column)}${each(rows, row)}</table:table>`;
  }

  const covered = "<table:covered-table-cell/>";
  const cell = (properties, inner, { span = 1, down = 1 } = {}) =>
    `<table:table-cell table:style-name="${styled("table-cell", properties)}"
      table:number-columns-spanned="${span}" table:number-rows-spanned="${down}">${inner}</table:table-cell>${covered.repeat(span - 1)}`;

  const write = (list, width) => each(list, (block) => writers[block.type](block, width));
  const hanging = 'fo:margin-left="18pt" fo:text-indent="-18pt"';
  const item = (mark, text) => p(`${mark}<text:tab/>${text}`, { below: 0.2, more: hanging });
  const writers = {
    heading({ level, text }) {
      const [scale, face] = style.levels[level - 1];
      const align = level === 1 && style.centresTitle ? "center" : "start";
      const more = 'fo:keep-with-next="always"';
      return p(text, { scale, face, align, above: 0.8, below: 0.4, more });
    },
    paragraph({ text, scale = 1 }) {
      const start =
        style.indents && scale === 1 ? { more: 'fo:text-indent="12pt"' } : { below: 0.6 };
      return p(text, { scale, align: style.isJustified ? "justify" : "start", ...start });
    },
    lines: ({ texts, boldFirst, isCentred }) =>
      each(texts, (text, at) =>
        p(text, {
          face: boldFirst && !at && "bold",
          align: isCentred ? "center" : "start",
          below: Number(at === texts.length - 1),
        }),
      ),
    list: ({ texts, isNumbered }) =>
      each(texts, (text, at) => item(isNumbered ? `${at + 1}.` : "•", text)),
    choices: ({ choices }) => each(choices, (it) => item(it.isTicked ? "☒" : "☐", it.text)),
    table(block, width) {
      const sum = block.columns.reduce((all, { share }) => all + share, 0);
      const own = (it) => {
        const properties = [
          `fo:padding-top="${block.padding}pt" fo:padding-bottom="${block.padding}pt"`,
          `fo:padding-left="${it.indent ? 14 : 4}pt" fo:padding-right="4pt"`,
          ...it.sides.map((side) => `fo:border-${side}="0.5pt solid #333333"`),
          it.isShaded ? 'fo:background-color="#dde6f0"' : "",
        ];
        const text = p(it.text, { face: it.bold && "bold", align: ALIGN[it.align] });
        return cell(properties.join(" "), text, it);
      };
      return grid(
        block.columns.map(({ share }) => (width * block.width * share) / sum),
        drawn(block).map((row) => each(row, (it) => (it ? own(it) : covered))),
      );
    },
    beside({ sides, frame }, width) {
      const own = (width - style.gutter * (sides.length - 1)) / sides.length;
      const cells = sides.map((side) => cell(FRAMES[frame], write(side, own - 2)));
      const widths = sides.flatMap(() => [style.gutter, own]).slice(1);
      return grid(widths, [cells.join(cell(FRAMES.none, p("")))]);
    },
    columns({ count, blocks }, width) {
      const columns = `<style:columns fo:column-count="${count}" fo:column-gap="${style.gutter}pt"/>`;
      const name = styled("section", "", columns);
      const own = (width - style.gutter * (count - 1)) / count;
      return `<text:section text:style-name="${name}" text:name="${name}">${write(blocks, own)}</text:section>`;
    },
  };
  const [width, height] = style.page;
  const body = write(blocks, width - 2 * style.margin);
  return `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${NAMESPACES.join(" ")} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text">
<office:automatic-styles>${styles.join("")}
<style:page-layout style:name="Page"><style:page-layout-properties fo:page-width="${width}pt" fo:page-height="${height}pt" fo:margin="${style.margin}pt"/></style:page-layout>
</office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Page"/></office:master-styles>
<office:body><office:text>${body}</office:text></office:body></office:document>`;
}
