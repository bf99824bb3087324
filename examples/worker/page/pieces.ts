// Cuts long Markdown into pieces that each render alone.
//
// A piece ends before its last block, which may be incomplete. A block that fills most of a piece is
// cut after a line instead, and the next piece repeats what opened it: a table's header or a fence.
import { parser } from "./markdown";

/** A table of this size is laid out in a fraction of a second. */
const PIECE_BYTES = 32 << 10;
/** A piece grows up to this size to hold one very long row. */
const LONGEST_PIECE_BYTES = 4 << 20;

/** Where a piece starts. */
export interface Cursor {
  offset: number;
  /** The lines that open the block which goes on here. */
  opening: string;
}

export interface Piece {
  /** As it is in the file. */
  text: string;
  /** With the opening of a block that began earlier. */
  markdown: string;
  /** Absent after the last piece. */
  next?: Cursor;
}

/** A text in UTF-8. */
export interface Source {
  size: number;
  read(start: number, length: number): Promise<Blob>;
}

interface Cut {
  /** How much of the text comes before it. */
  length: number;
  opening: string;
}

const OPENING_LINES: Record<string, number | undefined> = { table_open: 2, fence: 1 };

export async function readPiece(source: Source, { offset, opening }: Cursor): Promise<Piece> {
  if (offset >= source.size) return { text: "", markdown: "" };
  for (let length = PIECE_BYTES; ; length *= 2) {
    const bytes = await (await source.read(offset, length)).arrayBuffer();
    const isLast = offset + length >= source.size;
    // With `stream`, the decoder holds back a character that is cut in two.
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes, { stream: !isLast });
    if (isLast) return { text, markdown: opening + text };
    let cut = cutBetweenLines(opening, text);
    if (!cut && text.startsWith("|") && length < LONGEST_PIECE_BYTES) continue;
    cut ??= cutWithinLine(opening, text);
    const kept = text.slice(0, cut.length);
    const next = { offset: offset + new Blob([kept]).size, opening: cut.opening };
    return { text: kept, markdown: opening + kept, next };
  }
}

function cutBetweenLines(opening: string, text: string): Cut | undefined {
  const whole = opening + text.slice(0, text.lastIndexOf("\n") + 1);
  const lines = whole.split(/(?<=\n)/);
  const cutBefore = (line: number, nextOpening = "") => {
    const length = lines.slice(0, line).join("").length - opening.length;
    return length > 0 ? { length, opening: nextOpening } : undefined;
  };
  const block = parser
    .parse(whole, {})
    .findLast(({ type, level, map }) => map && level === (type === "list_item_open" ? 1 : 0));
  if (!block?.map) return cutBefore(lines.length);
  const [first, end] = block.map;
  const hasEnded = end < lines.length;
  if (hasEnded) return cutBefore(first) ?? cutBefore(lines.length);
  const openingEnd = first + (OPENING_LINES[block.type] ?? 0);
  const nextOpening = lines.slice(first, openingEnd).join("");
  // The last line stays behind if it can, so that a repeated header has a row under it.
  const line = end - 1 > openingEnd ? end - 1 : end;
  return cutBefore(first) ?? cutBefore(line, nextOpening);
}

function cutWithinLine(opening: string, text: string): Cut {
  return { length: text.lastIndexOf(" ") + 1 || text.length, opening };
}
