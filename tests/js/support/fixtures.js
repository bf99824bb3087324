// Small files, made on the spot.
import { crc32, deflateSync } from "node:zlib";

/** Bytes that do not compress, and are the same each time. */
export function noise(length) {
  const words = new Uint32Array(Math.ceil(length / 4));
  for (let index = 0, state = 1; index < words.length; index++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    words[index] = state;
  }
  return Buffer.from(words.buffer, 0, length);
}

/** Rows of RGB. */
function gradient(width, height) {
  return Array.from({ length: height }, (_, y) => {
    const row = Buffer.alloc(3 * width, 90 + (120 * y) / height);
    for (let x = 0; x < width; x++) {
      row[3 * x] = 40 + (180 * x) / width;
      row[3 * x + 2] = 200 - (90 * x) / width;
    }
    return row;
  });
}

export function png(width = 320, height = 200) {
  const rows = gradient(width, height).flatMap((row) => [Buffer.of(0), row]);
  return pngOf(width, height, Buffer.concat(rows));
}

/** An RGB PNG that declares a size, whatever its rows hold. */
export function pngOf(width, height, rows) {
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([bigEndian(data.length), body, bigEndian(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.concat([bigEndian(width), bigEndian(height), Buffer.of(8, 2, 0, 0, 0)])),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", Buffer.of()),
  ]);
}

function bigEndian(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

/** A page is a line of text, or `{ title, lines, picture }`. The picture `"page"` fills it. */
export function pdf(...pages) {
  const image = "/Subtype /Image /Width 320 /Height 200 /ColorSpace /DeviceRGB /BitsPerComponent 8";
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${5 + 2 * index} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    pdfStream(
      `${image} /Filter /FlateDecode`,
      deflateSync(Buffer.concat(gradient(320, 200))).toString("latin1"),
    ),
  ];
  for (const page of pages) {
    const { title, lines = [], picture } = typeof page === "string" ? { lines: [page] } : page;
    const resources = `/Font << /F 3 0 R >> ${picture ? "/XObject << /I 4 0 R >>" : ""}`;
    const content = [
      title ? `BT /F 22 Tf 72 720 Td (${title}) Tj ET` : "",
      `BT /F 11 Tf 14 TL 72 690 Td ${lines.map((line) => `(${line}) '`).join(" ")} ET`,
      picture
        ? `q ${picture === "page" ? "612 0 0 792 0 0" : "320 0 0 200 72 300"} cm /I Do Q`
        : "",
    ];
    objects.push(
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << ${resources} >> /Contents ${objects.length + 2} 0 R >>`,
      pdfStream("", content.join("\n")),
    );
  }
  return pdfOf(objects);
}

export const pdfStream = (entries, data) =>
  `<< ${entries} /Length ${data.length} >>\nstream\n${data}\nendstream`;

/** A PDF of objects in Latin-1, numbered from 1. The first is the catalog. */
export function pdfOf(objects) {
  let file = "%PDF-1.7\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, "latin1");
}

/** A tar archive of `{ name: content }`. */
export function tar(members) {
  const blocks = Object.entries(members).flatMap(([name, content]) => {
    const data = Buffer.from(content);
    const header = Buffer.alloc(512);
    header.write(name);
    header.write(
      `0000644\0${"0000000\0".repeat(2)}${data.length.toString(8).padStart(11, "0")}\0`,
      100,
    );
    header.write(`00000000000\0${" ".repeat(8)}0`, 136);
    header.write("ustar\x0000", 257);
    const sum = header.reduce((total, byte) => total + byte, 0);
    header.write(`${sum.toString(8).padStart(6, "0")}\0`, 148);
    return [header, data, Buffer.alloc(-data.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

/** Plain text that is long enough to be read in many pieces, and ends in `THE END`. */
export function longText(mebibytes) {
  const line = "The quick brown fox jumps over the lazy dog, and then it does it over again.\n\n";
  return Buffer.from(`${line.repeat(Math.ceil((mebibytes * 2 ** 20) / line.length))}THE END\n`);
}

export const dataUrl = (type, bytes) =>
  `data:${type};base64,${Buffer.from(bytes).toString("base64")}`;
