// Makes large but ordinary files, the same each time, and keeps them until this code changes.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { WORK } from "../install.js";
import { pieces } from "./bytes.js";
import { deck, document, workbook } from "./office.js";
import { picturePdf, revisedPdf, textPdf } from "./pdf.js";
import { archive, csv, webPage } from "./plain.js";
import { Text } from "./text.js";

/** Each file's writer, and its count of pages, rows, slides, sections or members. */
const MEASURED = {
  "files400.zip": [archive, 400],
  "images100.pptx": [deck, 100],
  "images150.pdf": [picturePdf, 100],
  "long.docx": [document, 2000],
  "page10.html": [webPage, 6000],
  "rows1m.csv": [csv, 1_000_000],
  "rows200k.xlsx": [workbook, 200_000],
  "text2000.pdf": [textPdf, 2000],
};
const FILES = { ...MEASURED, "revised2000.pdf": [revisedPdf, 2000] };

export const LARGE_FILES = Object.keys(MEASURED);
export const countOf = (name, scale) => Math.max(1, Math.round(FILES[name][1] * scale));

function edition() {
  const hash = createHash("sha256");
  for (const name of fs.readdirSync(import.meta.dirname).sort()) {
    hash.update(fs.readFileSync(join(import.meta.dirname, name)));
  }
  return hash.digest("hex").slice(0, 8);
}

/** The path of a file with `scale` times its usual count. */
export function largeFile(name, scale = 1) {
  const folder = join(WORK, "large", edition());
  const path = join(folder, String(scale), name);
  if (fs.existsSync(path)) return path;
  if (!fs.existsSync(folder)) fs.rmSync(dirname(folder), { recursive: true, force: true });
  fs.mkdirSync(dirname(path), { recursive: true });
  const file = fs.openSync(`${path}.new`, "w");
  for (const piece of pieces(FILES[name][0](new Text(1), countOf(name, scale)))) {
    fs.writeFileSync(file, piece);
  }
  fs.closeSync(file);
  fs.renameSync(`${path}.new`, path);
  return path;
}
