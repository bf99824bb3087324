import { crc32 } from "node:zlib";
import sharp from "sharp";
import { dataUrl, noise } from "../../js/support/fixtures.js";

export const DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

/** A ZIP of `{ name: text }`, without compression. */
function zip(members) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const [entries, directory] = [[], []];
  for (const [name, text] of Object.entries(members)) {
    const [path, data] = [Buffer.from(name), Buffer.from(text)];
    const head = Buffer.concat([
      Buffer.of(20, 0),
      words(0, 0, crc32(data), data.length, data.length, path.length),
    ]);
    const offset = Buffer.concat(entries).length;
    entries.push(words(0x04034b50), head, path, data);
    directory.push(
      words(0x02014b50),
      Buffer.of(20, 0),
      head,
      Buffer.alloc(10),
      words(offset),
      path,
    );
  }
  const [body, list, count] = [
    Buffer.concat(entries),
    Buffer.concat(directory),
    Object.keys(members).length,
  ];
  return Buffer.concat([
    body,
    list,
    words(0x06054b50, 0, count * 0x10001, list.length, body.length),
    Buffer.alloc(2),
  ]);
}

export function docx(text) {
  const schemas = "http://schemas.openxmlformats.org";
  return zip({
    "[Content_Types].xml": `<Types xmlns="${schemas}/package/2006/content-types"><Override PartName="/word/document.xml" ContentType="${DOCX}.main+xml"/></Types>`,
    "_rels/.rels": `<Relationships xmlns="${schemas}/package/2006/relationships"><Relationship Id="r" Type="${schemas}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>`,
    "word/document.xml": `<w:document xmlns:w="${schemas}/wordprocessingml/2006/main"><w:body><w:p><w:r><w:t>${text}</w:t></w:r></w:p></w:body></w:document>`,
  });
}

/** Blotches of colour, as `jpeg` or `avif`. */
export function photo(format, width, height) {
  const raw = { width: 64, height: 48, channels: 3 };
  return sharp(noise(64 * 48 * 3), { raw })
    .resize(width, height)
    .toFormat(format, { effort: 0 })
    .toBuffer();
}

/** A file part as `useChat` makes it. */
export const inlinePart = (filename, mediaType, bytes) => ({
  type: "file",
  filename,
  mediaType,
  url: dataUrl(mediaType, bytes),
});

export const userMessage = (id, text, ...files) => ({
  id,
  role: "user",
  parts: [...files, { type: "text", text }],
});
