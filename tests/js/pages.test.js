// What the real converter lets a model see of an upload.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { convert, createSatchel, memoryStores } from "satchel-wasm";
import { pdf, tar } from "./support/fixtures.js";
import { lockedPdf } from "./support/locked-pdf.js";

const PAGES = ["Apples.", "Berries.", "Cherries.", "Dates."];
const options = { provider: "anthropic" };
const satchel = createSatchel(memoryStores());
after(() => satchel.close());

async function wordsSent(session, item) {
  const { content } = await session.forModel({ role: "user", content: [item] }, options);
  const { markdown } = await convert(Buffer.from(content[0].source.data, "base64"));
  return markdown.match(/[A-Z]\w+/g).join(" ");
}

for (const [kind, bytes, password] of [
  ["plain", pdf(...PAGES)],
  ["locked", lockedPdf("open sesame", ...PAGES), "open sesame"],
]) {
  test(`of a ${kind} PDF a model sees the chosen pages, also in a fork`, async () => {
    const origin = satchel.session(kind);
    const add = (pages) => origin.uploads.add(new File([bytes], "a.pdf"), { password, pages });
    const [whole, part] = [await add(), await add("2,4")];
    const session = await origin.fork(`${kind}-fork`);
    const attached = ({ uploadId }) => wordsSent(session, { type: "upload", uploadId });
    const view = ({ uploadId }, pages) =>
      session.tools.call("view_pages", { upload: uploadId, pages }, options);
    const viewed = async (...call) => wordsSent(session, (await view(...call)).content[1]);
    assert.deepEqual(
      [await attached(whole), await viewed(whole, "3")],
      ["Apples Berries Cherries Dates", "Cherries"],
    );
    assert.deepEqual([await attached(part), await viewed(part, "3-4")], ["Berries Dates", "Dates"]);
    assert.equal((await view(part, "1")).text, "Of a.pdf the person attached only pages 2,4.");
  });
}

test("a search that finds nothing names the scans, also inside an archive", async () => {
  const { uploads, tools } = satchel.session("scans");
  const bytes = pdf("Apples.", { picture: "page" });
  for (const file of [new File([bytes], "a.pdf"), new File([tar({ "a.pdf": bytes })], "a.tar")]) {
    await uploads.add(file);
    const { text } = await tools.call("search_upload", { upload: file.name, query: "pears" });
    assert.match(text, /^No line.*Page 2 is a scan/s);
  }
});
