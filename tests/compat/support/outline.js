// Reads declarations by their indentation, which rustfmt, tsc and the WIT files all keep regular.

const COMMENT = /^\s*(\/\/|\/\*|\*[ /]|\*$|$)/;
const CONTINUATION = /^\s*([)\]}>{]|where\b)/;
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
 * The outermost declarations, each with its Rust `attributes`, its whole `text`, its `head` before
 * any block, and the `members` of that block.
 */
export function outline(source) {
  const lines = source.split("\n").filter((line) => !COMMENT.test(line));
  const groups = [];
  for (const line of lines) {
    const begins = indentOf(line) <= indentOf(lines[0]) && !CONTINUATION.test(line);
    if (begins || groups.length === 0) groups.push([line]);
    else groups.at(-1).push(line);
  }
  let attributes = [];
  return groups.flatMap((group) => {
    if (group[0].trimStart().startsWith("#[")) {
      attributes.push(oneLine(group));
      return [];
    }
    const item = { attributes, ...declaration(group) };
    attributes = [];
    return item;
  });
}

function declaration(lines) {
  const text = oneLine(lines);
  const opens = lines.findIndex(
    (line) => line.endsWith("{") && indentOf(line) === indentOf(lines[0]),
  );
  if (opens < 0) return { text, head: text, members: [] };
  const head = oneLine(lines.slice(0, opens + 1)).replace(/,? ?{$/, "");
  return { text, head, members: outline(lines.slice(opens + 1, -1).join("\n")) };
}
