// SQL through the tools that an agent would call.
import type { Session } from "satchel-wasm";
import { toHtml } from "./html.ts";

/** As in `- "book.xlsx/Q1" (20 rows, A1:B21): "City" text, "Amount" real`. */
const TABLE = /^ +- ("(?:[^"]|"")+") \((\d+) rows?\b.*?\): (".*)$/gm;
const MORE_TABLES = /^ +- and (\d+) more tables/m;

export interface Table {
  /** Quoted, as SQL takes it. */
  name: string;
  rows: number;
  columns: string;
}

export async function listTables(session: Session, signal: AbortSignal) {
  const { text } = await session.tools.call("list_uploads", {}, { signal });
  const tables = [...text.matchAll(TABLE)].map(
    ([, name, rows, columns]): Table => ({ name, rows: Number(rows), columns }),
  );
  return { tables, unlisted: Number(MORE_TABLES.exec(text)?.[1] ?? 0) };
}

/** Returns the result as HTML. */
export async function runQuery(session: Session, sql: string, signal: AbortSignal) {
  const { text, isError } = await session.tools.call("query_upload", { sql }, { signal });
  // The page lists the tables already.
  if (isError) throw new Error(text.split(" The tables:\n")[0]);
  // The remarks below the rows are plain text in brackets.
  const asNotice = (_: string, remark: string) =>
    `\n*[${remark.replace(/[!-/:-@[-`{-~]/g, "\\$&")}]*`;
  return toHtml(text.replace(/^\[(.*)\]$/gm, asNotice));
}
