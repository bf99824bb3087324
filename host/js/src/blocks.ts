import { type CallOptions, type Properties, toProperties } from "./options.js";

/** A box in points, from the top left of the page as it is shown. */
export interface PageBox {
  page: number;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Where something stands in the Markdown and in the file. */
export interface Place {
  /** In bytes of the Markdown's UTF-8, which are not a string's indices. */
  start: number;
  end: number;
  /** The member that it is from, where an archive's members follow in its Markdown. */
  file?: string;
  sheet?: string;
  /** Empty where the format has none. */
  boxes: PageBox[];
}

/** Where a quotation stands: the lines of Markdown and of the page that it touches. */
export interface Location extends Place {
  page?: number;
  /** Such as `A1:D20`. */
  cells?: string;
}

/** What a block is. */
export type BlockType =
  | "paragraph"
  | "heading"
  | "item"
  | "table"
  | "code"
  | "image"
  | "quote"
  | "math"
  | "note"
  | "notice"
  | (string & {});

/** A paragraph, a heading, a list item, a table, or a run of the lines or rows of a long one. */
export interface Block extends Location {
  type: BlockType;
  /** Without Markdown's marks. Tabs part the cells of a row. */
  text: string;
  /** A heading's, from 1. */
  level?: number;
  /** A picture's path or URL. */
  src?: string;
}

/** Blocks that follow one another, for a search index. */
export interface Chunk extends Place {
  /** Markdown. Rows from the middle of a table have its header above them. */
  text: string;
  /** An estimate. */
  tokens: number;
  /** The headings above it, the outermost first. */
  headings: string[];
  pages: number[];
}

/** How large a chunk is. */
export interface ChunkOptions extends CallOptions {
  /** About so many; 500 unless given. */
  tokens?: number;
}

/** Which text of an upload is meant. */
export interface MemberOptions extends CallOptions {
  /** The path of a member's Markdown among the artifacts. */
  file?: string;
}

/** @internal */
export type ReadPage = (
  view: string,
  properties: Properties,
  options: CallOptions,
) => Promise<{ items: string[]; next?: string }>;

/** @internal */
export async function* itemsOf<T>(
  read: ReadPage,
  view: string,
  options: CallOptions,
): AsyncGenerator<T, void> {
  let cursor: string | undefined;
  do {
    const { items, next } = await read(view, toProperties({ ...options, cursor }), options);
    for (const item of items) yield JSON.parse(item);
    cursor = next;
  } while (cursor !== undefined);
}

/** @internal */
export async function locationsOf(
  read: ReadPage,
  quote: string,
  options: CallOptions,
): Promise<Location[]> {
  const all: Location[] = [];
  const query = { ...options, quote };
  for await (const location of itemsOf<Location>(read, "locate", query)) all.push(location);
  return all;
}
