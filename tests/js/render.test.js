import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { convert, render, runtimeStats } from "satchel-wasm";
import { pdf, pdfStream, png } from "./support/fixtures.js";
import { ROOT, run, scratchFolder, slowSource } from "./support/helpers.js";
import { lockedPdf } from "./support/locked-pdf.js";
import { onePage, pixelsOf, squareFont } from "./support/pixels.js";

async function all(file, options) {
  const pictures = [];
  for await (const picture of render(file, { edge: 200, ...options })) pictures.push(picture);
  return pictures;
}

async function first(file, options) {
  const [{ bytes, warnings }] = await all(file, options);
  return { ...pixelsOf(bytes), warnings: warnings.map(({ message }) => message) };
}

const image = (entries, bytes) =>
  pdfStream(
    `/Subtype /Image ${entries} /Filter /FlateDecode`,
    deflateSync(bytes).toString("latin1"),
  );
const withImage = (...objects) =>
  onePage("0 1 0 rg 0 0 100 100 re f 1 0 0 rg 100 0 0 100 0 0 cm /I Do", {
    resources: "/XObject << /I 5 0 R >>",
    objects,
  });

test("a plain conversion loads no renderer", async () => {
  await convert(pdf("Words.", { picture: "page" }), { images: true });
  await convert(png(), { images: true });
  assert.equal(runtimeStats().rendererInstances, 0);
});

test("a picture's scale is its pixels in a point, and only a PDF has one", async () => {
  const scaleOf = async (file, options) => (await all(file, options))[0].scale;
  assert.equal(await scaleOf(pdf("Letter size"), { edge: 396 }), 0.5);
  assert.equal(await scaleOf(pdf("Letter size"), { edge: 792, region: [0, 0, 0.5, 0.5] }), 2);
  assert.equal(await scaleOf(png()), undefined);
});

test("the chosen pages are drawn, from a source that waits too", async () => {
  const bytes = pdf("One", "Two", { title: "Three" });
  const pictures = await all(slowSource(bytes), { pages: "2-", edge: 792 });
  assert.deepEqual(
    pictures.map(({ bytes: _, ...rest }) => rest),
    [2, 3].map((page) => ({
      page,
      mimeType: "image/png",
      width: 612,
      height: 792,
      scale: 1,
      warnings: [],
    })),
  );
  const title = [0.1, 0.06, 0.25, 0.1];
  assert.deepEqual(
    pictures.map(({ bytes }) => pixelsOf(bytes).ink(title) > 0.1),
    [false, true],
  );
  await assert.rejects(all(bytes, { pages: "3-4" }), { code: "not-found", message: /no page 4/ });
  await assert.rejects(all(Buffer.from("Words.")), { code: "unsupported" });
  await assert.rejects(all(bytes, { region: [0, 0, 300, 400] }), { code: "invalid-argument" });
});

test("a locked PDF needs its password", async () => {
  const locked = lockedPdf("open sesame", "Apples.");
  await assert.rejects(all(locked), { code: "encrypted" });
  assert.ok((await first(locked, { password: "open sesame" })).ink() > 0);
});

test("a region is of the page as it is shown", async () => {
  const turned = onePage("1 0 0 rg 0 0 50 50 re f", { page: "/Rotate 90" });
  assert.equal((await first(turned)).at(0.25, 0.25), "#ff0000");
  const { width, height, at } = await first(turned, { region: [0.25, 0, 0.75, 0.25] });
  assert.deepEqual([width, height, at(0.4, 0.5), at(0.6, 0.5)], [200, 100, "#ff0000", "#ffffff"]);
});

test("a fine scan is shrunk for the page, and whole in a region", async () => {
  const stripes = Buffer.alloc((4000 / 8) * 4000, 0b01010101);
  const scan = withImage(
    image("/Width 4000 /Height 4000 /BitsPerComponent 1 /ColorSpace /DeviceGray", stripes),
  );
  assert.equal((await first(scan)).at(0.5, 0.5), "#808080");
  const { at } = await first(scan, { region: [0.5, 0.5, 0.55, 0.55] });
  assert.deepEqual([at(0.5, 0.5), at(0.506, 0.5)], ["#000000", "#ffffff"]);
});

test("a shrunk image keeps its mask, and a stencil its colour", async () => {
  const size = "/Width 800 /Height 800";
  const half = (bytes) => Buffer.alloc(bytes).fill(255, bytes / 2);
  const blue = Buffer.alloc(800 * 800 * 3, Buffer.of(0, 0, 255));
  const colour = `${size} /BitsPerComponent 8 /ColorSpace /DeviceRGB`;
  const stencil = image(`${size} /ImageMask true`, half(80_000));
  const alpha = image(`${size} /BitsPerComponent 8 /ColorSpace /DeviceGray`, half(640_000));
  for (const [objects, expected] of [
    [[stencil], ["#ff0000", "#00ff00"]],
    [
      [image(`${colour} /SMask 6 0 R`, blue), alpha],
      ["#00ff00", "#0000ff"],
    ],
    [
      [image(`${colour} /Mask 6 0 R`, blue), stencil],
      ["#0000ff", "#00ff00"],
    ],
  ]) {
    const { at } = await first(withImage(...objects));
    assert.deepEqual([at(0.5, 0.25), at(0.5, 0.75)], expected);
  }
});

test("fields and annotations are drawn, also where the file leaves that to the viewer", async () => {
  const stale = pdfStream("/Subtype /Form /BBox [0 0 1 1]", "");
  const annotations = [
    "/Subtype /Widget /FT /Tx /V (Filled in) /Rect [0 80 50 100] /AP << /N 5 0 R >>",
    "/Subtype /Widget /FT /Btn /V /Yes /Rect [50 80 70 100]",
    "/Subtype /Widget /FT /Btn /AS /Off /Rect [80 80 100 100] /AP << /N << /Yes 5 0 R >> >>",
    "/Subtype /Widget /FT /Tx /Ff 8192 /V (secret) /Rect [0 60 100 80]",
    "/Subtype /Highlight /C [1 1 0] /Rect [0 40 100 60]",
    "/Subtype /Circle /IC [0 0 1] /Rect [0 0 40 40]",
    "/Subtype /Square /IC [1 0 0] /F 2 /Rect [60 0 100 40]",
  ];
  const { at, ink, warnings } = await first(
    onePage("0 45 10 10 re f", {
      page: `/Annots [${annotations.map((one) => `<< ${one} >>`).join("")}]`,
      catalog: "/AcroForm << /NeedAppearances true >>",
      objects: [stale],
    }),
  );
  const boxes = [
    [0, 0, 0.5, 0.2],
    [0.5, 0, 0.7, 0.2],
    [0.8, 0, 1, 0.2],
    [0, 0.21, 1, 0.39],
  ];
  assert.deepEqual(
    boxes.map((box) => ink(box) > 0.05),
    [true, true, false, false],
  );
  assert.deepEqual(
    [at(0.5, 0.5), at(0.05, 0.5), at(0.2, 0.8), at(0.02, 0.98), at(0.8, 0.8), warnings],
    ["#ffff00", "#000000", "#0000ff", "#ffffff", "#ffffff", []],
  );
});

test("a page that could not be drawn whole says so", async () => {
  const broken = pdfStream("/Subtype /Image /Width 900 /Height 900 /Filter /DCTDecode", "no JPEG");
  assert.match((await first(withImage(broken))).warnings.join(), /^An image is missing/);
  const japanese = onePage("BT /F 20 Tf 10 50 Td <93fa967b> Tj ET", {
    resources: `/Font << /F << /Type /Font /Subtype /Type0 /BaseFont /MS-Mincho /Encoding /90ms-RKSJ-H
      /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /MS-Mincho
      /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>] >> >>`,
  });
  assert.match((await first(japanese)).warnings.join(), /its font is not in the file/);
  const { ink, warnings } = await first(japanese, { fonts: [squareFont("日本")] });
  assert.deepEqual([ink([0.12, 0.35, 0.48, 0.48]) > 0.8, warnings], [true, []]);
});

test("an SVG is drawn with its text, and reaches nothing outside itself", async () => {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10"><rect width="5" height="10" fill="red"/>
    <text x="6" y="8" font-size="8">Жук</text><image href="other.png" width="9" height="9"/></svg>`;
  const { width, height, at, ink, warnings } = await first(Buffer.from(svg));
  assert.deepEqual(
    [width, height, at(0.1, 0.5), ink([0.3, 0, 1, 1]) > 0.1],
    [200, 100, "#ff0000", true],
  );
  assert.match(warnings.join(), /lies outside the file/);
});

test("a page that would take for ever is refused, and the next one is drawn", async () => {
  const form = (_, depth) =>
    pdfStream(
      `/Subtype /Form /BBox [0 0 9 9] /Resources << /XObject << /X ${depth + 6} 0 R >> >>`,
      depth < 11 ? "/X Do ".repeat(10) : "q Q",
    );
  const bomb = onePage("", {
    page: "/Annots [<< /Subtype /Stamp /Rect [0 0 99 99] /AP << /N 5 0 R >> >>]",
    objects: Array.from({ length: 12 }, form),
  });
  const limits = { maxDrawingWork: 20_000_000 };
  await assert.rejects(all(bomb, { limits }), {
    code: "limit-exceeded",
    message: /maxDrawingWork/,
  });
  assert.ok((await first(pdf("Words."), { limits })).ink() > 0);
});

test("the command line draws what JavaScript does", {
  skip: !process.env.SATCHEL_CLI,
}, async () => {
  const [sample, out] = [join(ROOT, "samples/report.pdf"), scratchFolder()];
  const printed = await run(process.env.SATCHEL_CLI, [
    "render",
    sample,
    "--out",
    out,
    "--pages",
    "2",
    "--edge",
    "200",
  ]);
  assert.equal(printed, `${join(out, "page-2.png")}\n`);
  const [{ bytes }] = await all(readFileSync(sample), { pages: "2" });
  assert.deepEqual(readFileSync(printed.trim()), Buffer.from(bytes));
});
