// Compares Markdown with the document that was printed. Each score runs from 0 to 1.
//
// | Score | Is 1 less |
// |---|---|
// | order | The words to insert and delete, over the words of both texts |
// | tables | The edit distance between the trees of tables, rows and cells, over the larger tree's nodes |
// | headings | The edit distance between the lists of headings, over the longer list. Levels do not count. |

import MarkdownIt from "markdown-it";

const reader = new MarkdownIt({ html: true });
const TICKED = "ticked";
const UNTICKED = "unticked";

function words(text) {
  const marked = text
    .replace(/\[x\]|[☒☑⊠]/gi, ` ${TICKED} `)
    .replace(/\[ \]|[☐□]/g, ` ${UNTICKED} `);
  const plain = marked.normalize("NFKC").toLowerCase().replaceAll("€", " eur ");
  return plain.match(/(?:[\p{L}\p{N}]|(?<=\d)[.,](?=\d))+/gu) ?? [];
}

const key = (text) => words(text).join(" ");

/** A cell lists the texts that are right for it: one that another spans may repeat that or be empty. */
function gridOf(rows) {
  const grid = [];
  for (const row of rows) {
    const spread = ({ text, span }) => [[key(text)], ...Array(span - 1).fill(["", key(text)])];
    grid.push(row.flatMap((cell, x) => (cell ? spread(cell) : [["", ...grid.at(-1)[x]]])));
  }
  return grid;
}

function truthOf(blocks, truth = { texts: [], tables: [], headings: [] }) {
  for (const { type, text, texts = [], isNumbered, choices = [], rows, ...block } of blocks) {
    if (text) truth.texts.push(text);
    if (type === "heading") truth.headings.push(key(text));
    truth.texts.push(...texts.map((item, at) => (isNumbered ? `${at + 1} ${item}` : item)));
    truth.texts.push(...choices.map((it) => `${it.isTicked ? TICKED : UNTICKED} ${it.text}`));
    if (rows) truth.tables.push(gridOf(rows));
    if (rows) truth.texts.push(...rows.flat().map((cell) => cell?.text ?? ""));
    truthOf(block.blocks ?? block.sides?.flat() ?? [], truth);
  }
  return truth;
}

function read(markdown) {
  const found = { texts: [], tables: [], headings: [] };
  const tokens = reader.parse(markdown, {});
  const shown = ({ type, content }) => {
    if (type === "html_inline") return content.startsWith("<br") ? " " : "";
    return type.endsWith("break") ? " " : type === "image" ? "" : content;
  };
  tokens.forEach(({ type, children, content, info }, at) => {
    const opener = tokens[at - 1]?.type;
    if (type === "table_open") found.tables.push([]);
    if (type === "tr_open") found.tables.at(-1).push([]);
    if (type === "list_item_open") found.texts.push(info);
    if (type === "fence" || type === "code_block") found.texts.push(content);
    if (type === "html_block") found.texts.push(content.replace(/<[^>]*>/g, " "));
    if (type !== "inline") return;
    const text = children.map(shown).join("");
    found.texts.push(text);
    if (opener === "heading_open") found.headings.push(key(text));
    if (opener === "th_open" || opener === "td_open") found.tables.at(-1).at(-1).push(key(text));
  });
  // Markdown has no table without a head, so an empty one stands for none.
  return { ...found, tables: found.tables.map((rows) => rows.filter((row) => row.some(Boolean))) };
}

/** `weigh` is the cost to insert or delete an item, and `replace` that to put one for another. */
function distance(ones, others, replace, weigh = () => 1) {
  let above = [0];
  for (const other of others) above.push(above.at(-1) + weigh(other));
  for (const one of ones) {
    const row = [above[0] + weigh(one)];
    others.forEach((other, at) => {
      const edits = [
        above[at] + replace(one, other),
        above[at + 1] + weigh(one),
        row[at] + weigh(other),
      ];
      row.push(Math.min(...edits));
    });
    above = row;
  }
  return above.at(-1);
}

function textDistance(one, other) {
  if (one === other) return 0;
  return (
    distance([...one], [...other], (a, b) => Number(a !== b)) / Math.max(one.length, other.length)
  );
}

const rowNodes = (row) => 1 + row.length;
const tableNodes = (table) => table.reduce((sum, row) => sum + rowNodes(row), 1);
const cellDistance = (right, text) => Math.min(...right.map((it) => textDistance(it, text)));
const rowDistance = (one, other) => distance(one, other, cellDistance);
const tableDistance = (one, other) => distance(one, other, rowDistance, rowNodes);

/** A page on which neither side has a table, or a heading, has no score for those. */
export function score(document, markdown) {
  const both = [truthOf(document.blocks), read(markdown)];
  const [texts, tables, headings] = [
    both.map((it) => words(it.texts.join(" "))),
    both.map((it) => it.tables),
    both.map((it) => it.headings),
  ];
  const likeness = (edits, size) => (size > 0 ? Math.max(0, 1 - edits / size) : undefined);
  const nodes = tables.map((list) => list.reduce((sum, table) => sum + tableNodes(table), 0));
  return {
    order: likeness(
      distance(...texts, (a, b) => (a === b ? 0 : 2)),
      texts.flat().length,
    ),
    tables: likeness(distance(...tables, tableDistance, tableNodes), Math.max(...nodes)),
    headings: likeness(
      distance(...headings, textDistance),
      Math.max(...headings.map((it) => it.length)),
    ),
  };
}
