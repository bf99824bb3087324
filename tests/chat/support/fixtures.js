import sharp from "sharp";
import { docx as docxOf, paragraph } from "../../hold/support/hostile.js";
import { dataUrl, noise } from "../../js/support/fixtures.js";

export const DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

export const docx = (text) => docxOf(paragraph(text));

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
