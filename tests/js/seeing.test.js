// The pictures that a model and a host's OCR get of a file.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { builtins, convert, createSatchel, memoryStores } from "satchel-wasm";
import { zip } from "../hold/support/zip.js";
import { dataUrl, pdf, png, pngOf, tar } from "./support/fixtures.js";
import { lockedPdf } from "./support/locked-pdf.js";
import { mailWith, onePage, pixelsOf, tiff } from "./support/pixels.js";

const CLAUDE = { provider: "anthropic" };
const NO_PDF = { ...CLAUDE, providers: { anthropic: { maxDocuments: 0 } } };
const RED = onePage("1 0 0 rg 0 50 50 50 re f");
const OUTLINED = onePage(
  Array.from(
    { length: 9 },
    (_, at) => `${at * 10} 50 m ${at * 10} 58 ${at * 10 + 6} 58 ${at * 10 + 6} 50 c f`,
  ).join(" "),
);
const webPage = (text, picture = png()) =>
  `<html><p>${text}</p><img src="${dataUrl("image/png", picture)}">`;

const satchel = createSatchel({ ...memoryStores(), limits: { modelImageEdge: 300 } });
after(() => satchel.close());

let sessions = 0;
async function attach(name, bytes, options) {
  const session = satchel.session(`s${sessions++}`);
  const { uploadId } = await session.uploads.add(new File([bytes], name), options);
  const sent = async (content, options) => {
    const message = await session.forModel({ role: "user", content }, options);
    const ofType = (wanted) => message.content.filter(({ type }) => type === wanted);
    return {
      pictures: ofType("image").map(({ source }) => Buffer.from(source.data, "base64")),
      pdfs: ofType("document").map(({ source }) => Buffer.from(source.data, "base64")),
      text: ofType("text")
        .map(({ text }) => text)
        .join("\n")
        .replaceAll(uploadId, "ID"),
    };
  };
  const call = (input, options) =>
    session.tools.call("view_pages", { upload: name, ...input }, options);
  return {
    session,
    sent,
    attached: (options = NO_PDF) => sent([{ type: "upload", uploadId }], options),
    viewed: async (input, options = NO_PDF) => sent((await call(input, options)).content, options),
    refusal: (input) => call(input, CLAUDE).then(({ isError, text }) => isError && text),
  };
}

const centres = ({ pictures }) => pictures.map((bytes) => pixelsOf(bytes).at(0.5, 0.5));

test("a page goes as a PDF or as a picture, whichever the model takes, and a region as a picture", async () => {
  const { viewed } = await attach("a.pdf", RED);
  const counts = async (...call) =>
    viewed(...call).then((sent) => [sent.pdfs.length, sent.pictures.length]);
  assert.deepEqual(
    [await counts({}, CLAUDE), await counts({})],
    [
      [1, 0],
      [0, 1],
    ],
  );
  for (const region of [
    "0,0,0.5,0.5",
    [0, 0, 0.5, 0.5],
    { left: 0, top: 0, right: 0.5, bottom: 0.5 },
  ]) {
    const zoomed = await viewed({ region }, CLAUDE);
    assert.deepEqual(centres(zoomed), ["#ff0000"]);
    assert.match(
      zoomed.text,
      /is of "a.pdf" \(upload "ID", page 1 of 1\): page 1, region 0,0,0.5,0.5.]/,
    );
  }
});

test("each page of a fax can be seen, and no other", async () => {
  const { attached, viewed, refusal, session, sent } = await attach(
    "fax.tif",
    tiff(0x11, 0x22, 0x33),
  );
  assert.deepEqual(centres(await attached()), ["#111111", "#222222", "#333333"]);
  assert.deepEqual(centres(await viewed({ pages: 2 })), ["#222222"]);
  assert.equal(await refusal({ pages: "3-4" }), "fax.tif has only 3 pages.");
  assert.equal(
    await (await attach("a.png", png())).refusal({ pages: 2 }),
    "a.png has only 1 page.",
  );
  assert.deepEqual(centres(await sent([await session.documents.store(tiff(1, 2))], CLAUDE)), [
    "#010101",
    "#020202",
  ]);
});

test("the pages that the person chose bound the pictures, of a locked PDF too", async () => {
  const fax = await attach("fax.tif", tiff(0x11, 0x22, 0x33), { pages: "3" });
  assert.deepEqual(
    [centres(await fax.attached()), centres(await fax.viewed({}))],
    [["#333333"], ["#333333"]],
  );
  assert.match(await fax.refusal({ pages: 1 }), /attached only page 3/);
  const locked = await attach("a.pdf", lockedPdf("key", "Secret.", "i", "WWWWWWWWWWWW"), {
    password: "key",
    pages: "2-3",
  });
  const [short, long] = (await locked.viewed({})).pictures.map((bytes) => pixelsOf(bytes).ink());
  assert.ok(short > 0 && long > 10 * short);
});

test("a file inside a mail inside an archive can be seen", async () => {
  const archive = tar({
    "post.eml": mailWith("plan.pdf", RED),
    "fax.tif": tiff(1, 2),
    "page.html": webPage("Words. ".repeat(50)),
  });
  const { viewed, refusal } = await attach("all.tar", archive);
  assert.deepEqual(centres(await viewed({ file: "post.eml/plan.pdf", region: "0,0,0.5,0.5" })), [
    "#ff0000",
  ]);
  assert.equal((await viewed({ file: "post.eml/plan.pdf" }, CLAUDE)).pdfs.length, 1);
  assert.deepEqual(centres(await viewed({ file: "fax.tif", pages: 2 })), ["#020202"]);
  for (const file of ["page.html", "page.html/images/image-1.png"])
    assert.equal((await viewed({ file })).pictures.length, 1, file);
  assert.match(await refusal({}), /As "file", it has "fax.tif", "post.eml\/plan.pdf", /);
  assert.match(await refusal({ file: "../meta.json" }), /holds no file/);
});

test("a slide's pictures can be seen, also one that an earlier slide has", async () => {
  const frame = '<draw:frame><draw:image xlink:href="Pictures/a.png"/></draw:frame>';
  const words =
    "<draw:frame><draw:text-box><text:p>Some words</text:p></draw:text-box></draw:frame>";
  const spaces = ["office", "text", "drawing"].map(
    (name) =>
      `xmlns:${name.slice(0, name === "drawing" ? 4 : 9)}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  );
  const slides = [frame + words, words, frame + words].map(
    (one) => `<draw:page>${one}</draw:page>`,
  );
  const deck = zip({
    mimetype: "application/vnd.oasis.opendocument.presentation",
    "content.xml": `<office:document-content ${spaces.join(" ")} xmlns:xlink="http://www.w3.org/1999/xlink"><office:body><office:presentation>${slides.join("")}</office:presentation></office:body></office:document-content>`,
    "Pictures/a.png": png(),
  });
  const { attached, viewed, refusal } = await attach("deck.odp", deck);
  assert.equal((await attached()).pictures.length, 0);
  assert.match((await viewed({ pages: 3 })).text, /: images\/image-1.png on slide 3.]/);
  assert.match(await refusal({ pages: 2 }), /^No picture of deck.odp on page 2/);
  assert.equal(await refusal({ pages: 4 }), "deck.odp has only 3 pages.");
});

test("what has no text goes with the text as pictures, within the budget", async () => {
  const scans = await attach("a.pdf", pdf("Apples.", { picture: "page" }, { picture: true }));
  const { pictures, text } = await scans.attached();
  assert.equal(pictures.length, 2);
  assert.match(text, /Apples.*\[Above: page 2].*from page 2 to page 3.]$/s);
  const short = await scans.attached({
    ...CLAUDE,
    providers: { anthropic: { maxDocuments: 0, maxImages: 1 } },
  });
  assert.equal(short.pictures.length, 1);
  assert.match(short.text, /no room for 1 more: see those with view_pages/);
  for (const [name, bytes] of [
    ["a.pdf", OUTLINED],
    ["a.html", webPage("")],
  ])
    assert.equal((await (await attach(name, bytes)).attached()).pictures.length, 1, name);
  assert.equal((await (await attach("a.pdf", pdf("Apples."))).attached()).pictures.length, 0);
});

test("a long screenshot goes in tiles of its own width, be it uploaded or stored", async () => {
  const long = pngOf(100, 3400, Buffer.alloc(301 * 3400));
  const { attached, session, sent } = await attach("long.png", long);
  for (const { pictures } of [
    await attached(),
    await sent([await session.documents.store(long)], CLAUDE),
  ])
    assert.deepEqual(
      pictures.map((bytes) => pixelsOf(bytes).width),
      Array(12).fill(100),
    );
});

test("pictures from a tool reach every provider, in the result or after it", async () => {
  const { session } = await attach("fax.tif", tiff(1, 2));
  const results = {
    anthropic: (content) => ({
      role: "user",
      content: [{ type: "tool_result", tool_use_id: "c", content }],
    }),
    "openai-chat": (content) => ({ role: "tool", tool_call_id: "c", content }),
    "openai-responses": (output) => ({ type: "function_call_output", call_id: "c", output }),
    bedrock: (content) => ({
      role: "user",
      content: [{ toolResult: { toolUseId: "c", content } }],
    }),
    gemini: ([{ text }, ...parts]) => ({
      role: "user",
      parts: [{ functionResponse: { name: "f", response: { text }, parts } }],
    }),
  };
  for (const [provider, result] of Object.entries(results)) {
    const { content } = await session.tools.call("view_pages", { upload: "fax.tif" }, { provider });
    const request = JSON.stringify(await session.forModel([result(content)], { provider }));
    assert.equal(request.match(/iVBORw0KGgo/g).length, 2, provider);
    assert.match(request, /from page 1 to page 2/, provider);
  }
});

test("a host's OCR is offered outlined text, a photo, each page of a fax and a document of a picture", async () => {
  const process = async (source, mimeType, { page }) => {
    const { width } = pixelsOf(await source.bytes());
    return { markdown: width === 33 ? "" : `Read ${mimeType} of ${width} on ${page}.` };
  };
  const ocr = { name: "ocr", mimeTypes: ["image/png"], roles: ["scan"], process };
  const describer = {
    ...ocr,
    name: "eyes",
    roles: ["image"],
    process: () => ({ markdown: "A sunset." }),
  };
  const read = (file, images) =>
    convert(Buffer.from(file), { images, preprocessors: [ocr, describer, ...builtins()] });
  for (const [file, expected] of [
    [OUTLINED, /^<!-- page 1 -->\n\nRead image\/png of 4200 on 1.\n$/],
    [png(40, 40), /Read image\/png of 40 on 1/],
    [tiff(1, 2), /page 1 -->\n\nRead .* on 1.\n\n<!-- page 2 -->\n\nRead .* on 2.\n$/],
    [webPage("", png(40, 40)), /Read image\/png of 40/],
  ]) {
    const { markdown, capabilities } = await read(file);
    assert.match(markdown, expected);
    assert.deepEqual(
      [capabilities.ocr, capabilities.needsOcr ?? false, capabilities.assetOnly ?? false],
      [true, false, false],
    );
  }
  assert.deepEqual((await read(png(33, 33))).capabilities.assetOnly, true);
  assert.match(
    (await read(webPage("", png(33, 33)), true)).markdown,
    /^!\[]\(images\/image-1.png\)\n\n> A sunset.\n$/,
  );
});
