import sharp from "sharp";
import { zip } from "../../hold/support/zip.js";
import { dataUrl, noise } from "../../js/support/fixtures.js";

export const DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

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
