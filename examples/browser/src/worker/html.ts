// Satchel's Markdown as HTML. A Markdown file may hold any HTML, so the page sanitizes this.
import MarkdownIt, { type StateBlock, type StateCore, type StateInline } from "markdown-it";

const PAGE_MARKER = /^<!-- (page|slide) (\d+) -->/;
const NOTICE = /^\*\[(.*)\]\*$/s;
const NOTE = /^\[\^([^\]\s]+)\]:/;
const NOTE_REFERENCE = /\[\^([^\]\s]+)\]/y;
/** LaTeX, but not the text between two prices. */
const MATH = /\$\$[^$]+\$\$|\$(?=[^$\n]*[\\^_{])[^\s$][^$\n]*(?<!\s)\$(?!\d)/y;
/** What a person can point at. */
const PLACED = /^(paragraph_open|heading_open|list_item_open|table_open|tr_open|fence|code_block)$/;

const markdownIt = new MarkdownIt({ html: true, breaks: true });
markdownIt.block.ruler.before("reference", "note", readNote, { alt: ["paragraph"] });
markdownIt.inline.ruler.before("link", "note_reference", readNoteReference);
markdownIt.inline.ruler.before("escape", "math", readMath);
markdownIt.core.ruler.after("block", "remarks", showRemarks);

/** With the `offsets` of the lines, each block and row says in `data-at` where it starts. */
export function toHtml(markdown: string, offsets: number[] = [], linkTargets = ""): string {
  const environment = {};
  markdownIt.parse(linkTargets, environment);
  const tokens = markdownIt.parse(markdown, environment);
  for (const token of tokens) {
    const offset = token.map && offsets[token.map[0]];
    if (typeof offset === "number" && PLACED.test(token.type))
      token.attrSet("data-at", `${offset}`);
  }
  return markdownIt.renderer.render(tokens, markdownIt.options, {});
}

/** Page markers and notices are Satchel's own words, and look different from the file's. */
function showRemarks({ tokens }: StateCore): void {
  for (const [index, token] of tokens.entries()) {
    if (token.type === "html_block") {
      token.content = token.content.replace(PAGE_MARKER, '<div data-kind="marker">$1 $2</div>');
    }
    const before = tokens[index - 1];
    if (before?.type === "paragraph_open" && NOTICE.test(token.content)) {
      before.attrSet("data-kind", "notice");
      token.content = token.content.replace(NOTICE, "$1");
    }
  }
}

/** A footnote or a comment, whose further lines are indented. */
function readNote(state: StateBlock, first: number, limit: number, silent: boolean): boolean {
  const line = state.src.slice(state.bMarks[first], state.eMarks[first]);
  if (!NOTE.test(line)) return false;
  if (silent) return true;

  let end = first + 1;
  while (end < limit && (state.isEmpty(end) || state.sCount[end] >= 4)) end++;
  const open = state.push("paragraph_open", "p", 1);
  open.map = [first, end];
  open.attrSet("data-kind", "note");
  const inline = state.push("inline", "", 0);
  inline.content = state.getLines(first, end, 4, false).trim().replace(NOTE, "**$1**");
  inline.children = [];
  state.push("paragraph_close", "p", -1);
  state.line = end;
  return true;
}

function readNoteReference(state: StateInline, silent: boolean): boolean {
  const label = take(state, NOTE_REFERENCE)?.[1];
  if (label && !silent) {
    const html = `<sup data-kind="reference">${markdownIt.utils.escapeHtml(label)}</sup>`;
    state.push("html_inline", "", 0).content = html;
  }
  return label !== undefined;
}

/** It shows as code, since Markdown would take its backslashes and underscores for marks. */
function readMath(state: StateInline, silent: boolean): boolean {
  const latex = take(state, MATH)?.[0];
  if (latex && !silent) state.push("code_inline", "code", 0).content = latex;
  return latex !== undefined;
}

function take(state: StateInline, pattern: RegExp): RegExpExecArray | undefined {
  pattern.lastIndex = state.pos;
  const match = pattern.exec(state.src);
  if (!match || pattern.lastIndex > state.posMax) return undefined;
  state.pos = pattern.lastIndex;
  return match;
}
