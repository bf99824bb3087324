// Long PDFs, of text and of pictures.

import { deflateSync } from "node:zlib";
import { pdfStream } from "../../tests/js/support/fixtures.js";
import { pixels } from "./bytes.js";

const font = (name) =>
  `<< /Type /Font /Subtype /Type1 /BaseFont /${name} /Encoding /WinAnsiEncoding >>`;
const packed = (entries, data, options) =>
  pdfStream(`${entries} /Filter /FlateDecode`, deflateSync(data, options).toString("latin1"));
const show = (face, size, x, y, line) => `BT /${face} ${size} Tf ${x} ${y} Td (${line}) Tj ET`;

/** `pageAt` gives a page's `operators`, and its `picture` if the pages have them. */
function* objects(count, pageAt, hasPictures) {
  const first = (index) => 5 + index * (hasPictures ? 3 : 2);
  const kids = Array.from({ length: count }, (_, index) => `${first(index)} 0 R`);
  yield "<< /Type /Catalog /Pages 2 0 R >>";
  yield `<< /Type /Pages /Count ${count} /Kids [${kids.join(" ")}] >>`;
  yield font("Times-Roman");
  yield font("Helvetica-Bold");
  for (let index = 0; index < count; index++) {
    const { operators, picture } = pageAt(index + 1);
    const pictures = hasPictures ? `/XObject << /P ${first(index) + 2} 0 R >>` : "";
    const resources = `/Resources << /Font << /F1 3 0 R /F2 4 0 R >> ${pictures} >>`;
    yield `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] ${resources} /Contents ${first(index) + 1} 0 R >>`;
    yield packed("", operators.join("\n"));
    if (hasPictures) yield picture;
  }
}

/** As the fixtures' `pdfOf`, but an object at a time. */
function* file(bodies) {
  const start = "%PDF-1.4\n";
  const places = ["0000000000 65535 f \n"];
  let offset = start.length;
  yield start;
  for (const body of bodies) {
    const object = Buffer.from(`${places.length} 0 obj\n${body}\nendobj\n`, "latin1");
    places.push(`${String(offset).padStart(10, "0")} 00000 n \n`);
    offset += object.length;
    yield object;
  }
  yield `xref\n0 ${places.length}\n${places.join("")}`;
  yield `trailer\n<< /Size ${places.length} /Root 1 0 R >>\nstartxref\n${offset}\n%%EOF\n`;
}

function column(text, x, edit) {
  const operators = [];
  for (let y = 700; y > 110; y -= 8) {
    for (const line of text.sentences(text.int(2, 4)).match(/\S.{0,51}(?= |$)/g)) {
      if (y > 80) operators.push(show("F1", 10, x, y, edit(line)));
      y -= 12;
    }
  }
  return operators;
}

export function textPdf(text, count, edit = (line) => line) {
  const pageAt = (number) => ({
    operators: [
      show("F2", 16, 54, 730, `${number}. ${text.title()}`),
      ...[54, 320].flatMap((x) => column(text, x, edit)),
      show("F1", 9, 300, 36, number),
    ],
  });
  return file(objects(count, pageAt, false));
}

/** The same with another word in about one line of each page. */
export function revisedPdf(text, count) {
  let lines = 0;
  return textPdf(text, count, (line) => (++lines % 97 ? line : line.replace(/\w+/, "now")));
}

export function picturePdf(text, count) {
  const [width, height] = [800, 625];
  const entries = `/Subtype /Image /Width ${width} /Height ${height} /ColorSpace /DeviceRGB /BitsPerComponent 8`;
  const pageAt = (number) => ({
    operators: [
      show("F1", 12, 66, 720, `Photo ${number}: ${text.sentences(1).slice(0, 80)}`),
      "q 480 0 0 375 66 320 cm /P Do Q",
    ],
    picture: packed(entries, pixels(text, 3 * width * height), { level: 0 }),
  });
  return file(objects(count, pageAt, true));
}
