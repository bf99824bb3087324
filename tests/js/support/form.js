import { pdfOf, pdfStream } from "./fixtures.js";

const widget = (top, entries, width = 150, left = 100) =>
  `<< /Type /Annot /Subtype /Widget /F 4 /Rect [${left} ${top - 20} ${left + width} ${top}] ${entries} >>`;
const states = (name) => `/AS /Off /AP << /N << /${name} 5 0 R >> >>`;

/** One page of 300 by 300 points, with a field of each kind in rows of 30. */
export const FORM = pdfOf([
  "<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [6 0 R 8 0 R 9 0 R 12 0 R 13 0 R 14 0 R 15 0 R] /DA (/Helv 0 Tf 0 g) >> >>",
  "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
  `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 300 300] /Contents 4 0 R /Annots [${[7, 8, 10, 11, 12, 13, 14, 15].map((id) => `${id} 0 R`).join(" ")}]
    /Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>`,
  pdfStream(
    "",
    "BT /F 10 Tf 20 276 Td (Full name:) Tj 105 -30 Td (I agree) Tj 0 -30 Td (Small) Tj 100 0 Td (Large) Tj ET",
  ),
  pdfStream("/Subtype /Form /BBox [0 0 20 20]", "4 4 12 12 re f"),
  "<< /T (person) /Kids [7 0 R] >>",
  widget(290, "/Parent 6 0 R /T (f1) /FT /Tx"),
  widget(260, "/T (agrees) /FT /Btn", 20),
  "<< /T (size) /FT /Btn /Ff 49152 /Kids [10 0 R 11 0 R] >>",
  widget(230, `/Parent 9 0 R ${states("S")}`, 20),
  widget(230, `/Parent 9 0 R ${states("L")}`, 20, 200),
  widget(200, "/T (country) /FT /Ch /Ff 131072 /Opt [[(no) (Norway)] [(in) (India)]]"),
  "<< /Type /Annot /Subtype /Widget /F 4 /Rect [100 120 250 170] /T (days) /FT /Ch /Ff 2097152 /Opt [(Mon) (Tue) (Wed)] >>",
  widget(110, "/T (code) /TU (Postal code) /FT /Tx /Ff 16777216 /MaxLen 5"),
  "<< /Type /Annot /Subtype /Widget /F 4 /Rect [100 20 250 80] /T (notes) /FT /Tx /Ff 4096 >>",
]);

/** Where each field is, as shares of the page from its top left. */
export const PLACES = Object.fromEntries(
  Object.entries({
    f1: [100, 270, 250, 290],
    agrees: [100, 240, 120, 260],
    small: [100, 210, 120, 230],
    large: [200, 210, 220, 230],
    country: [100, 180, 250, 200],
    days: [100, 120, 250, 170],
    code: [100, 90, 250, 110],
    notes: [100, 20, 250, 80],
  }).map(([name, [left, bottom, right, top]]) => [
    name,
    [left, 300 - top, right, 300 - bottom].map((it) => it / 300),
  ]),
);
