// Reads the pictures that Satchel writes, and makes files that hold pictures.
import assert from "node:assert/strict";
import { inflateSync } from "node:zlib";
import { pdfOf, pdfStream } from "./fixtures.js";

/** A PNG without filters. `at` gives a colour as `#rrggbb`, by shares of the width and height. */
export function pixelsOf(bytes) {
  const file = Buffer.from(bytes);
  const [width, height, channels] = [file.readUInt32BE(16), file.readUInt32BE(20), file[25] + 1];
  const parts = [];
  for (let at = 8; at < file.length; at += file.readUInt32BE(at) + 12) {
    if (file.toString("latin1", at + 4, at + 8) === "IDAT")
      parts.push(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
  }
  const [rows, stride] = [inflateSync(Buffer.concat(parts)), width * channels + 1];
  const pixel = (x, y) => {
    assert.equal(rows[y * stride], 0);
    const start = y * stride + 1 + x * channels;
    return `#${rows.toString("hex", start, start + channels).repeat(3 / channels)}`;
  };
  /** The share of a rectangle that is not white. */
  function ink([left, top, right, bottom] = [0, 0, 1, 1]) {
    let [count, all] = [0, 0];
    for (let y = Math.ceil(top * height); y < bottom * height; y++) {
      for (let x = Math.ceil(left * width); x < right * width; x++, all++)
        if (pixel(x, y) !== "#ffffff") count++;
    }
    return count / all;
  }
  const at = (x, y) => pixel(Math.floor(x * width), Math.floor(y * height));
  return { width, height, at, ink };
}

/** One page of 100 by 100 points. `objects` are numbered from 5. */
export function onePage(content, { page = "", resources = "", objects = [], catalog = "" } = {}) {
  return pdfOf([
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    "<< /Type /Pages /Count 1 /Kids [3 0 R] >>",
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 100 100] /Contents 4 0 R /Resources << ${resources} >> ${page} >>`,
    pdfStream("", content),
    ...objects,
  ]);
}

/** A TIFF with a page of 32 by 32 pixels in each of these greys. */
export function tiff(...greys) {
  const [side, pageBytes] = [32, 32 * 32 + 2 + 5 * 12 + 4];
  const pages = greys.map((grey, index) => {
    const [start, page] = [8 + index * pageBytes, Buffer.alloc(pageBytes, grey)];
    let at = page.writeUInt16BE(5, side * side);
    for (const [tag, value] of [
      [256, side],
      [257, side],
      [258, 8],
      [262, 1],
      [273, start],
    ]) {
      for (const word of [(tag << 16) | 4, 1, value]) at = page.writeUInt32BE(word, at);
    }
    page.writeUInt32BE(index + 1 < greys.length ? start + pageBytes + side * side : 0, at);
    return page;
  });
  return Buffer.concat([Buffer.from("MM\0*\0\0\x04\x08", "latin1"), ...pages]);
}

export function mailWith(name, bytes) {
  const body = Buffer.from(bytes).toString("base64").replace(/.{76}/g, "$&\r\n");
  return [
    "From: sender@example.com",
    "Subject: The papers",
    "MIME-Version: 1.0",
    "Content-Type: multipart/mixed; boundary=part",
    "\r\n--part\r\n\r\nSee the attachment.\r\n--part",
    `Content-Disposition: attachment; filename="${name}"`,
    "Content-Type: application/octet-stream",
    "Content-Transfer-Encoding: base64",
    `\r\n${body}\r\n--part--\r\n`,
  ].join("\r\n");
}

/** A TrueType font in which each of these characters is a black square. */
export function squareFont(characters) {
  const words = (...numbers) => Buffer.from(Int16Array.from(numbers).buffer).swap16();
  const zeros = (count) => Array(count).fill(0);
  const codes = [...characters].map((one) => one.codePointAt(0)).sort((a, b) => a - b);
  const ranges = codes.flatMap((code) => [0, code, 0, code, 0, 1]);
  const square = [1, 0, 0, 1000, 1000, 3, 0, 0x0101, 0x0101, 0, 1000, 0, -1000, 0, 0, 1000, 0];
  const tables = Object.entries({
    cmap: words(
      0,
      1,
      3,
      10,
      0,
      12,
      12,
      0,
      0,
      16 + 2 * ranges.length,
      0,
      0,
      0,
      codes.length,
      ...ranges,
    ),
    glyf: words(...square, 0),
    head: words(1, ...zeros(5), 0x5f0f, 0x3cf5, 0, 1000, ...zeros(10), 1000, 1000, ...zeros(6)),
    hhea: words(1, 0, 1000, ...zeros(14), 2),
    hmtx: words(1000, 0, 1000, 0),
    loca: words(0, 0, square.length, 0),
    maxp: words(1, 0, 2, 4, 1, ...zeros(11)),
  });
  let offset = 12 + 16 * tables.length;
  const directory = tables.map(([tag, { length }]) => {
    offset += length;
    return Buffer.concat([Buffer.from(tag), words(0, 0, 0, offset - length, 0, length)]);
  });
  return Buffer.concat([
    words(1, 0, tables.length, 0, 0, 0),
    ...directory,
    ...tables.map(([, bytes]) => bytes),
  ]);
}
