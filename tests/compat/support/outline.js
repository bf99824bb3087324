// Reads declarations by their indentation, which rustfmt, tsc and the WIT files all keep regular.

const COMMENT = /^\s*(\/\/|\/\*|\*[ /]|\*$|$)/;
const CONTINUATION = /^\s*([)\]}>{]|where\b)/;
const isCode = (line) => !COMMENT.test(line);
const indentOf = (line) => line.search(/\S/);

/** Lines as one, whichever way a formatter has wrapped them. */
export function oneLine(lines) {
  return lines
    .map((line) => line.trim())
    .join(" ")
    .replace(/([(<[]) /g, "$1")
    .replace(/,? ([)\]])|, (>)/g, "$1$2")
    .replace(/,( })/g, "$1")
    .replace(/[,;]$/, "");
}

/**
 * The outermost declarations, each with its Rust `attributes`, the lines of the `comments` above it,
 * its whole `text`, its `head` before any block, and the `members` of that block.
 */
export function outline(source) {
  let attributes = [];
  return groupsOf(source.split("\n")).flatMap(({ comments, lines }) => {
    if (lines[0].trimStart().startsWith("#[")) {
      attributes.push(oneLine(lines.filter(isCode)));
      return [];
    }
    const item = { attributes, comments, ...declaration(lines) };
    attributes = [];
    return item;
  });
}

/** The lines of each outermost declaration, with any comments inside it, and the comments above it. */
function groupsOf(lines) {
  const outermost = indentOf(lines.find(isCode) ?? "");
  const groups = [];
  let comments = [];
  for (const line of lines) {
    if (!isCode(line)) {
      comments.push(line);
      continue;
    }
    const begins = indentOf(line) <= outermost && !CONTINUATION.test(line);
    if (begins || groups.length === 0) groups.push({ comments, lines: [line] });
    else groups.at(-1).lines.push(...comments, line);
    comments = [];
  }
  return groups;
}

function declaration(lines) {
  const text = oneLine(lines.filter(isCode));
  const opens = lines.findIndex(
    (line) => isCode(line) && line.endsWith("{") && indentOf(line) === indentOf(lines[0]),
  );
  if (opens < 0) return { text, head: text, members: [] };
  const head = oneLine(lines.slice(0, opens + 1).filter(isCode)).replace(/,? ?{$/, "");
  return { text, head, members: outline(lines.slice(opens + 1, -1).join("\n")) };
}
