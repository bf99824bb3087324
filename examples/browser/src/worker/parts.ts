// Cuts Markdown into parts, so that the page need hold only those that are in view.
import type { Block } from "satchel-wasm";

/** A few screens of text, which are laid out in a few milliseconds. */
const PART_BYTES = 8000;
/** A picture fills as much of the screen as this much text. */
const PICTURE_BYTES = 1500;
/** Characters in a line on the screen, to guess a part's height. */
const LINE_LENGTH = 80;

export interface Part {
  start: number;
  end: number;
  /** The header of the table, or the fence of the code, in whose middle it starts. */
  opening: string;
  /** That of the nested list item with which it starts. */
  indent: string;
  /** About how many lines it fills. */
  lines: number;
}

type Read = (start: number, end: number) => string;

export function cutIntoParts(blocks: Block[], size: number, read: Read): Part[] {
  let part: Part = { start: 0, end: size, opening: "", indent: "", lines: 0 };
  const parts = [part];
  let weight = 0;
  let opening = "";
  let previous: Block | undefined;

  for (const block of blocks) {
    const text = read(block.start, block.end);
    const goesOn = block.type === previous?.type && block.start <= previous.end + 1;
    const indent = block.type === "item" ? (/^ */.exec(text)?.[0] ?? "") : "";
    // A nested item stays with its parent, unless that has very many.
    const room = indent ? 4 * PART_BYTES : PART_BYTES;

    if (previous && weight >= room) {
      part.end = previous.end;
      part = { start: previous.end, end: size, opening: goesOn ? opening : "", indent, lines: 0 };
      parts.push(part);
      weight = 0;
    }
    if (!goesOn) opening = openingOf(block, text);

    const bytes = block.type === "image" ? PICTURE_BYTES : block.end - block.start;
    weight += bytes;
    part.lines += Math.max(text.split("\n").length, bytes / LINE_LENGTH);
    previous = block;
  }
  return parts;
}

function openingOf({ type }: Block, text: string): string {
  if (type === "table") return text.split("\n", 2).join("\n");
  if (type === "code") return /^(```|~~~).*/.exec(text)?.[0] ?? "";
  return "";
}
