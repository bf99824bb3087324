// Small files that ask for much.
import { constants, deflateSync } from "node:zlib";
import { pdfOf, pdfStream } from "../../js/support/fixtures.js";
import { filled, zip } from "./zip.js";

export function nestedZip(depth) {
  return zip({ "again.zip": depth > 1 ? nestedZip(depth - 1) : zip({ "core.txt": "The core." }) });
}

const SHOW = "BT /F 11 Tf 72 700 Td (Still readable.) Tj ET";

/** One page, whose content is object 4. The `forms` follow it, and are named `/X5`, `/X6`… */
export function onePage({ content = pdfStream("", SHOW), forms = [], kids = "3 0 R" } = {}) {
  const font = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>";
  const names = forms.map((_, index) => `/X${5 + index} ${5 + index} 0 R`).join(" ");
  const resources = `/Resources << ${font} /XObject << ${names} >> >>`;
  return pdfOf([
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${kids.split("R").length - 1} /Kids [${kids}] >>`,
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] ${resources} /Contents 4 0 R >>`,
    content,
    ...forms.map((form) => pdfStream(`/Subtype /Form /BBox [0 0 612 792] ${resources}`, form)),
  ]);
}

export const pageTreeCycle = () => onePage({ kids: "3 0 R 2 0 R" });

export const formCycle = () =>
  onePage({ content: pdfStream("", "/X5 Do"), forms: [`${SHOW} /X6 Do`, "/X5 Do"] });

/** Each of nine forms draws the next ten times. */
export function formFanOut() {
  const forms = Array.from({ length: 9 }, (_, index) => `/X${6 + index} Do `.repeat(10));
  return onePage({ content: pdfStream("", `${SHOW} /X5 Do`), forms: [...forms, "q Q"] });
}

/** A line of text and then a gibibyte of spaces, deflated twice. */
export function flateBomb() {
  const start = deflateSync(SHOW, { finishFlush: constants.Z_FULL_FLUSH });
  const twice = deflateSync(Buffer.concat([start, filled(" ", 1024).data])).toString("latin1");
  return onePage({ content: pdfStream("/Filter [/FlateDecode /FlateDecode]", twice) });
}

export function docx(body, doctype = "") {
  const schemas = "http://schemas.openxmlformats.org";
  const main = `Type="${schemas}/officeDocument/2006/relationships/officeDocument"`;
  return zip({
    "[Content_Types].xml": `<Types xmlns="${schemas}/package/2006/content-types"/>`,
    "_rels/.rels": `<Relationships><Relationship Id="r" ${main} Target="word/document.xml"/></Relationships>`,
    "word/document.xml": `${doctype}<w:document xmlns:w="${schemas}/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
  });
}

export const paragraph = (text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;

/** Declares `&e9;`, which stands for a billion words. */
export function entities(root) {
  const level = (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`;
  const levels = Array.from({ length: 9 }, level).join("");
  return `<?xml version="1.0"?><!DOCTYPE ${root} [<!ENTITY e0 "laugh ">${levels}]>`;
}

/** A sheet whose one cell is repeated over a million rows and 16,000 columns. */
export function repeatedCells() {
  const space = (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`;
  const cell = `<table:table-cell table:number-columns-repeated="16000"><text:p>x</text:p></table:table-cell>`;
  const row = `<table:table-row table:number-rows-repeated="1000000">${cell}</table:table-row>`;
  const sheet = `<office:spreadsheet><table:table table:name="A">${row}</table:table></office:spreadsheet>`;
  return zip({
    mimetype: "application/vnd.oasis.opendocument.spreadsheet",
    "content.xml": `<office:document-content ${["office", "table", "text"].map(space).join(" ")}><office:body>${sheet}</office:body></office:document-content>`,
  });
}
