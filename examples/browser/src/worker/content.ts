import type { Block, PageBox, Session, Upload } from "satchel-wasm";
import { cutIntoParts, type Part } from "./parts.ts";

const NEWLINE = 10;
const BRACKET = 91;
const LINK_TARGET = /^\[[^^\]][^\]]*\]: /;
const decoder = new TextDecoder();

/** A file's Markdown with its blocks. An offset counts bytes, as Satchel's do. */
export class Content {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly parts: Part[];
  /** A Markdown file may define the targets of its links in any part, so each part gets all. */
  readonly linkTargets: string;
  readonly #blocks: Block[];

  static async read(session: Session, upload: Upload): Promise<Content> {
    const source = await session.uploads.open(upload, "content.md");
    const blocks: Block[] = [];
    // The text would be a second copy of the Markdown.
    for await (const block of session.uploads.blocks(upload)) blocks.push({ ...block, text: "" });
    return new Content((await source.bytes()) as Uint8Array<ArrayBuffer>, blocks);
  }

  constructor(bytes: Uint8Array<ArrayBuffer>, blocks: Block[]) {
    this.bytes = bytes;
    this.#blocks = blocks;
    this.parts = cutIntoParts(blocks, bytes.length, (start, end) => this.text(start, end));
    const paragraphs = blocks.filter(
      ({ type, start }) => type === "paragraph" && bytes[start] === BRACKET,
    );
    const lines = paragraphs.flatMap(({ start, end }) => this.text(start, end).split("\n"));
    this.linkTargets = lines.filter((line) => LINK_TARGET.test(line)).join("\n");
  }

  text(start: number, end: number): string {
    return decoder.decode(this.bytes.subarray(start, end));
  }

  /** A part as Markdown that needs nothing before it, and the offset of each of its lines. */
  standalone({ start, end, opening, indent }: Part): { markdown: string; offsets: number[] } {
    const offsets = opening.split("\n").map(() => start);
    for (let at = start; at < end; at++) {
      if (this.bytes[at] === NEWLINE) offsets.push(at + 1);
    }
    const text = this.text(start, end).replaceAll(`\n${indent}`, "\n");
    return { markdown: opening + text, offsets };
  }

  blockAt(offset: number): Block | undefined {
    return this.#blocks.find(({ end }) => offset < end);
  }

  /** The block that lies nearest to a point of a page. A member's pages are not the file's. */
  blockNear(page: number, x: number, y: number): Block | undefined {
    const distanceTo = ({ left, top, right, bottom }: PageBox) =>
      Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
    const own = this.#blocks.filter(({ file }) => !file);
    const measured = own.flatMap((block) =>
      block.boxes
        .filter((box) => box.page === page)
        .map((box) => ({ block, distance: distanceTo(box) })),
    );
    measured.sort((a, b) => a.distance - b.distance);
    return measured[0]?.block ?? own.find((block) => block.page === page);
  }

  /** Each member of an archive counts its notes anew, so the next with that label is meant. */
  note(label: string, after: number): Block | undefined {
    const notes = this.#blocks.filter(
      ({ type, start, end }) => type === "note" && this.text(start, end).startsWith(`[^${label}]:`),
    );
    return notes.find(({ start }) => start > after) ?? notes.at(-1);
  }
}
