import { type CallOptions, type Properties, toProperties } from "./options.js";

/** A rectangle on a page, in points from the top left of the page as it is shown. */
export interface PageBox {
  /** The page's number, from 1. */
  page: number;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Where something is in the Markdown, and in the file that it was converted from. */
export interface Place {
  /** Its start in the Markdown. This counts bytes of UTF-8, so it is no index into a string. */
  start: number;
  /** Its end, counted like `start`. */
  end: number;
  /** The member that it comes from, if the Markdown includes the members of an archive. */
  file?: string;
  /** The name of the sheet that it is on. */
  sheet?: string;
  /** Its rectangles on the pages. The list is empty for formats without a layout. */
  boxes: PageBox[];
}

/** Where a quotation is: the lines of the Markdown and of the page that it touches. */
export interface Location extends Place {
  /** The page or slide that it is on. */
  page?: number;
  /** Its cells in a sheet, such as `A1:D20`. */
  cells?: string;
}

/** The kinds of block. A later release can add more. */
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

/** A paragraph, a heading, a list item or a table. A long table or text comes as several blocks. */
export interface Block extends Location {
  type: BlockType;
  /** The plain text, without Markdown's marks. The cells of a row have tabs between them. */
  text: string;
  /** The level of a heading, from 1. */
  level?: number;
  /** The path or URL of a picture. */
  src?: string;
}

/** Several blocks in a row, joined to a size that suits a search index. */
export interface Chunk extends Place {
  /** The chunk as Markdown. Rows from the middle of a table have the table's header above them. */
  text: string;
  /** An estimate of the tokens in `text`. */
  tokens: number;
  /** The headings above it, the outermost first. */
  headings: string[];
  /** The pages that it comes from. */
  pages: number[];
}

/** The options for cutting a text into chunks. */
export interface ChunkOptions extends CallOptions {
  /** The rough size of a chunk in tokens. The default is 500. */
  tokens?: number;
}

/** Chooses between an upload's own text and that of one of its members. */
export interface MemberOptions extends CallOptions {
  /**
   * The path of a member's Markdown among the artifacts. Without it, the upload's own text is read.
   */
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
