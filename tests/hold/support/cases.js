// A file past each kind of limit. With `names`, it must fail or be truncated, for a reason that
// matches. With `keeps`, its Markdown must match. A limit is set low only to save time.
import { gzipSync } from "node:zlib";
import { longText, pdf, pngOf } from "../../js/support/fixtures.js";
import * as hostile from "./hostile.js";
import { zipQuine } from "./quine.js";
import { filled, zip } from "./zip.js";

const MIB = 1 << 20;
const { docx, entities, paragraph } = hostile;
const numbered = (length, make) => Array.from({ length }, (_, index) => make(index + 1));
const ONCE = /^(?!(.*Still readable){2}).*Still readable/s;

export const CASES = [
  {
    filename: "long-row.csv",
    make: () => `a,b\n1,2\n3,"${"x".repeat(9 * MIB)}"\n`,
    names: /maxPieceBytes/,
  },
  { filename: "nested.zip", make: () => hostile.nestedZip(40), names: /maxNesting/ },
  { filename: "itself.zip", make: () => zipQuine("itself.zip"), names: /maxNesting/ },
  {
    filename: "nested.docx",
    make: () => docx(`${"<w:tbl><w:tr><w:tc>".repeat(50_000)}${paragraph("Deep")}`),
    names: /maxOfficeDepth/,
  },
  {
    filename: "nested.html",
    make: () => `<!doctype html>${"<blockquote><ul><li>".repeat(20_000)}Still readable.`,
    keeps: ONCE,
  },
  {
    filename: "members.zip",
    make: () => zip(Object.fromEntries(numbered(6000, (n) => [`${n}.txt`, `Member ${n}`]))),
    limits: { maxMembers: 20 },
    names: /maxMembers/,
    keeps: /Member 20\b/,
  },
  {
    filename: "bomb.zip",
    make: () => zip({ "a.txt": "Still readable.", "zeros.bin": filled(0, 1024) }),
    limits: { maxExpandedBytes: 16 * MIB },
    names: /maxExpandedBytes/,
  },
  {
    filename: "bomb.gz",
    make: () => Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(MIB, 1)))),
    limits: { maxExpandedBytes: 16 * MIB },
    names: /maxExpandedBytes/,
  },
  {
    filename: "flate-bomb.pdf",
    make: hostile.flateBomb,
    limits: { maxPageBytes: 66 * MIB },
    names: /maxPageBytes/,
  },
  { filename: "page-tree-cycle.pdf", make: hostile.pageTreeCycle, keeps: ONCE },
  { filename: "form-cycle.pdf", make: hostile.formCycle, keeps: ONCE },
  {
    filename: "form-fan-out.pdf",
    make: hostile.formFanOut,
    limits: { maxWork: 20_000_000 },
    names: /maxWork/,
  },
  {
    filename: "entities.docx",
    make: () => docx(paragraph("Still readable. &e9;"), entities("w:document")),
    keeps: /^Still readable\. \S*e9;\s*$/,
  },
  {
    filename: "entities.svg",
    make: () => `${entities("svg")}<svg><text>Still readable. &e9;</text></svg>`,
    keeps: /Still readable\. &e9;/,
  },
  {
    filename: "60000-square.png",
    make: () => pngOf(60_000, 60_000, Buffer.alloc(1 + 3 * 60_000)),
    names: /maxPixels/,
  },
  {
    filename: "60000-wide.png",
    make: () => pngOf(60_000, 400, Buffer.alloc(400 * (1 + 3 * 60_000))),
    // Its 72 MB of pixels are shrunk as they are read.
    keeps: /60000x400 pixels.*images\/model/s,
  },
  {
    filename: "pages.pdf",
    make: () => pdf(...numbered(30, (n) => `Text of sheet ${"I".repeat(n)}.`)),
    limits: { maxPages: 3 },
    names: /maxPages/,
    keeps: /sheet III\./,
  },
  { filename: "repeats.ods", make: hostile.repeatedCells, names: /maxRepeatedBytes/ },
  {
    filename: "cells.ods",
    make: hostile.repeatedCells,
    limits: { maxCells: 200_000, maxRepeatedBytes: 2 ** 40 },
    names: /maxCells/,
  },
  {
    filename: "output.txt",
    make: () => longText(2),
    limits: { maxOutputBytes: 100_000 },
    names: /maxOutputBytes/,
    keeps: /lazy dog/,
  },
];
