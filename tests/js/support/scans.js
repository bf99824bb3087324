// Scans, as Chromium draws them, and the models that read them.
import { join } from "node:path";
import { launchBrowser } from "./browser.js";
import { pdfOf, pdfStream } from "./fixtures.js";
import { ROOT } from "./helpers.js";

export const MODELS = process.env.SATCHEL_MODELS ?? join(ROOT, "target/models");

/** Two pixels of a scan to one of CSS. */
const SCALE = 2;

/** Draws each `{ html, style, width, height, type }`, and adds its `bytes`. */
export async function scans(pages) {
  const browser = await launchBrowser();
  try {
    const tab = await browser.newPage({ deviceScaleFactor: SCALE });
    const drawn = {};
    for (const [name, page] of Object.entries(pages)) {
      const { html, style = "", width = 400, height = 300, type = "png" } = page;
      await tab.setViewportSize({ width, height });
      await tab.setContent(
        `<body style="margin: 0; overflow: hidden; font: 13px/1.4 'DejaVu Sans', sans-serif">
         <div style="box-sizing: border-box; min-height: 100vh; padding: 30px; ${style}">${html}</div>`,
      );
      drawn[name] = { width, height, bytes: await tab.screenshot({ type }) };
    }
    return drawn;
  } finally {
    await browser.close();
  }
}

/** A PDF with one of these JPEGs on each page, at a point to a pixel of CSS. */
export function scannedPdf(...pages) {
  const kids = pages.map((_, index) => `${3 + 3 * index} 0 R`).join(" ");
  const objects = pages.flatMap(({ width, height, bytes }, index) => [
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 ${width} ${height}] /Contents ${4 + 3 * index} 0 R
        /Resources << /XObject << /I ${5 + 3 * index} 0 R >> >> >>`,
    pdfStream("", `${width} 0 0 ${height} 0 0 cm /I Do`),
    pdfStream(
      `/Subtype /Image /Width ${width * SCALE} /Height ${height * SCALE} /ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /DCTDecode`,
      bytes.toString("latin1"),
    ),
  ]);
  return pdfOf([
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${kids}] >>`,
    ...objects,
  ]);
}
