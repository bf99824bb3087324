import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateSync } from "node:zlib";
import { convert } from "satchel-wasm";
import { downloadUrl, processed, upload } from "satchel-wasm/client";
import sharp from "sharp";
import { noise, pdf, pdfStream } from "../js/support/fixtures.js";
import { latch, until } from "../js/support/helpers.js";
import { mailWith, onePage, pixelsOf } from "../js/support/pixels.js";
import { bundle } from "../js/support/workerd.js";
import { getJson, startAgents, turn } from "./support/agents.js";
import { DOCX, docx, inlinePart, photo, userMessage } from "./support/fixtures.js";
import { startGateway } from "./support/gateway.js";
import { filesIn, startProvider } from "./support/provider.js";

const MB = 1_000_000;
const REPORT = pdf("Sales rose in spring.", "Costs fell in autumn.", "The outlook is calm.");

let bundled;
before(async () => {
  bundled = await bundle(join(import.meta.dirname, "worker"));
});

async function start(t, provider, options) {
  const worker = await startAgents(t, bundled, {
    provider,
    classes: ["Chat", "Assistant", "Plain"],
    // For the manual's sample, which takes the adapter's defaults.
    settings: { ANTHROPIC_BASE_URL: provider.url, ANTHROPIC_API_KEY: "none" },
    ...options,
  });
  const chat = `${worker.url}/agents/chat/one`;
  return { ...worker, chat, client: { url: `${chat}/sessions/this` } };
}

const kinds = (request) => filesIn(request).map(({ place, type }) => `${place} ${type}`);

for (const [dialect, placeOfViewed] of [
  ["anthropic", "tool_result"],
  ["openai", "user"],
]) {
  test(`${dialect}: a turn with a DOCX, a PDF and a photo runs three steps`, async (t) => {
    const steps = [
      { tool: "view_pages", input: { upload: "report.pdf", pages: "2" } },
      { tool: "read_upload", input: { upload: "report.pdf", pages: "3" } },
    ];
    // The first request is the OCR's, for the photo.
    const provider = await startProvider(t, (_, index) => ["", ...steps][index] ?? "All is well.");
    const { chat, client } = await start(t, provider, { dialect });
    const picture = await photo("jpeg", 4000, 3000);
    const question = userMessage(
      "first",
      "How are we doing?",
      inlinePart("notes.docx", DOCX, docx("The meeting moved to Tuesday.")),
      inlinePart("report.pdf", "application/pdf", REPORT),
      inlinePart("photo.jpg", "image/jpeg", picture),
    );
    await fetch(`${chat}/remind`);
    const history = await turn(chat, [question]);

    assert.deepEqual(kinds(provider.requests.shift()), ["user image/jpeg"]);
    const attached = ["user application/pdf", "user image/jpeg"];
    const withViewed = [...attached, `${placeOfViewed} application/pdf`];
    assert.deepEqual(provider.requests.map(kinds), [attached, withViewed, withViewed]);
    for (const request of provider.requests) {
      const [whole, shrunk, viewed] = filesIn(request);
      assert.deepEqual(whole.bytes, REPORT);
      const { width, height } = await sharp(shrunk.bytes).metadata();
      assert.ok(width <= 2048 && width / height === 4 / 3, `${width} by ${height}`);
      if (viewed)
        assert.match(
          (await convert(viewed.bytes)).markdown,
          /^<!-- page 1 -->\s+Costs fell in autumn.\s*$/,
        );
      const words = JSON.stringify(request, (key, value) =>
        ["source", "file", "image_url"].includes(key) ? null : value,
      );
      assert.match(words, /The meeting moved to Tuesday/);
      assert.doesNotMatch(words, /satchel:|JVBER|UEsDB/, "a reference, or base64 as text");
      assert.equal(request.tools.length, 10);
    }
    assert.match(JSON.stringify(provider.requests[2].messages.at(-1)), /The outlook is calm/);

    const stored = history[0].parts.filter(({ type }) => type === "file");
    assert.deepEqual(
      stored.map(({ url }) => url.split(":")[0]),
      ["satchel", "satchel", "satchel"],
    );
    assert.equal(history[1].parts.at(-1).text, "All is well.");
    assert.doesNotMatch(JSON.stringify(history), /base64|JVBER/);
    assert.ok((await getJson(chat)).storedBytes < picture.length / 10);
    assert.deepEqual(
      Buffer.from(await (await fetch(downloadUrl(stored[2], client))).arrayBuffer()),
      picture,
    );

    // The client that sent the files still has them as data, and sends them with each turn.
    await turn(chat, [question, history[1], userMessage("second", "And now?")]);
    assert.deepEqual(kinds(provider.requests[3]), withViewed);
    assert.equal((await getJson(`${client.url}/uploads`)).uploads.length, 3);
    await until(async () => (await getJson(chat)).reminded);
  });
}

test("the twenty lines of the manual take a file, and send one back", async (t) => {
  const steps = [
    { tool: "place_upload", input: { upload: "report.pdf", path: "out/copy.pdf" } },
    { tool: "send_file", input: { path: "out/copy.pdf" } },
  ];
  const provider = await startProvider(t, (_, step) => steps[step] ?? "Here it is.");
  const origin = (await start(t, provider)).url;
  const agent = `${origin}/agents/assistant/one`;
  const part = await upload(new File([REPORT], "report.pdf"), { url: `${agent}/sessions/this` });
  const [, answer] = await turn(agent, [userMessage("first", "Send it back.", part)]);

  const { sent } = answer.parts.find(({ type }) => type === "tool-send_file").output;
  assert.equal(sent.name, "copy.pdf");
  assert.deepEqual(Buffer.from(await (await fetch(origin + sent.url)).arrayBuffer()), REPORT);
  assert.deepEqual((await getJson(`${agent}/sessions/this/uploads?pending=true`)).uploads, []);
  assert.equal(
    (
      await fetch(
        origin + sent.url.replace("/one/", "/two/").replace(/sessions\/\w+/, "sessions/this"),
      )
    ).status,
    404,
  );
});

test("300 MB pass a server that refuses 100 MB and drops a part, and go with the Agent", async (t) => {
  const worker = await start(t, await startProvider(t));
  const gateway = await startGateway(t, worker.url, (request, response, count) => {
    if (request.headers["content-length"] > 100 * MB) return response.writeHead(413).end();
    if (request.url.endsWith("/7") && count === 1)
      return request.once("data", () => request.destroy());
  });
  const padding = Array(300).fill(new Blob([noise(MB)]));
  const file = new File(
    [REPORT, ...padding, "\n", REPORT.subarray(REPORT.lastIndexOf("startxref"))],
    "large.pdf",
  );
  const url = `${gateway.url}/agents/chat/one/sessions/this`;
  const progress = [];
  const part = await upload(file, { url, onProgress: ({ done }) => progress.push(done) });

  const { status, pages, warnings } = await processed(part, { url });
  assert.deepEqual({ status, pages, warnings }, { status: "ready", pages: 3, warnings: [] });
  const numbers = Array.from({ length: 36 }, (_, index) => index + 1);
  assert.deepEqual(
    gateway.parts().sort((a, b) => a - b),
    numbers.toSpliced(7, 0, 7),
  );
  assert.deepEqual([progress.length, progress[0], progress.at(-1)], [37, 0, file.size]);
  assert.equal(
    await sha256((await fetch(downloadUrl(part, worker.client))).body),
    await sha256(file.stream()),
  );

  const blobs = async () => (await getJson(`${worker.url}/blobs`)).length;
  assert.equal(await blobs(), 1);
  await fetch(`${worker.url}/destroy/one`);
  assert.equal(await blobs(), 0);
});

async function sha256(stream) {
  const hash = createHash("sha256");
  for await (const chunk of stream) hash.update(chunk);
  return hash.digest("hex");
}

test("a 100-page scan outlives a restart, and no finished page is read twice", async (t) => {
  const [pages, halfWay] = [[], latch()];
  const provider = await startProvider(t, async (request) => {
    const page = Number(JSON.stringify(request).match(/Write out page (\d+)/)[1]);
    if (pages.push(page) === 51) await new Promise(halfWay.open);
    return sleep(20, `Words of page ${page}.`);
  });
  const first = await start(t, provider);
  const scan = pdf(...Array(100).fill({ picture: true }), {
    title: "A page with a logo",
    lines: ["Typed text."],
    picture: true,
  });
  const part = await upload(new File([scan], "scan.pdf"), first.client);
  await halfWay;

  // The run holds up no schedule of the Agent's, and adds none.
  assert.deepEqual((await getJson(`${first.chat}/remind`)).schedules, ["remind"]);
  await until(async () => (await getJson(first.chat)).reminded);
  await first.close();

  const { chat, client } = await start(t, provider, { state: first.state });
  const progress = [];
  const { status, warnings } = await processed(part, {
    ...client,
    onProgress: (it) => progress.push(it),
  });
  assert.deepEqual({ status, warnings }, { status: "ready", warnings: [] });
  const all = Array.from({ length: 100 }, (_, index) => index + 1);
  assert.deepEqual(pages, all.toSpliced(51, 0, 51));
  assert.ok(progress.some(({ stage, total }) => stage === "artifacts" && total === 100));
  const markdown = `${client.url}/uploads/${part.url.slice("satchel:".length)}/content.md`;
  const content = await (await fetch(markdown)).text();
  const found = content.matchAll(/<!-- page (\d+) -->[^<]*?Words of page \1\./g);
  assert.deepEqual(
    [...found].map(([, page]) => Number(page)),
    all,
  );
  await until(async () => (await getJson(chat)).jobs === 0);
});

test("a photo that no model takes reaches it as a JPEG from the Images binding", async (t) => {
  const provider = await startProvider(t);
  const { chat } = await start(t, provider);
  const part = inlinePart("photo.avif", "image/avif", await photo("avif", 320, 240));
  await turn(chat, [userMessage("first", "What is this?", part)]);
  assert.deepEqual(provider.requests.map(kinds), [["user image/jpeg"]]);
  assert.equal((await sharp(filesIn(provider.requests[0])[0].bytes).metadata()).format, "jpeg");
});

test("a model that takes only pictures views a page of a PDF inside a mail", async (t) => {
  const input = { upload: "post.eml", file: "plan.pdf", pages: "1" };
  const provider = await startProvider(
    t,
    (_, step) => [{ tool: "view_pages", input }][step] ?? "Seen.",
  );
  const { url } = await start(t, provider, { classes: ["Viewer"], dialect: "openai" });
  const [width, height] = [4961, 7016];
  const rows = Buffer.alloc(width * height, 255).fill(0, 0, (width * height) / 2);
  const scan = onePage("100 0 0 100 0 0 cm /I Do", {
    resources: "/XObject << /I 5 0 R >>",
    objects: [
      pdfStream(
        `/Subtype /Image /Width ${width} /Height ${height} /BitsPerComponent 8 /ColorSpace /DeviceGray /Filter /FlateDecode`,
        deflateSync(rows).toString("latin1"),
      ),
    ],
  });
  const mail = inlinePart("post.eml", "message/rfc822", Buffer.from(mailWith("plan.pdf", scan)));
  await turn(`${url}/agents/viewer/one`, [userMessage("first", "What is planned?", mail)]);

  assert.deepEqual(provider.requests.map(kinds), [[], ["user image/png"]]);
  const { at } = pixelsOf(filesIn(provider.requests[1])[0].bytes);
  assert.deepEqual([at(0.5, 0.25), at(0.5, 0.75)], ["#000000", "#ffffff"]);
  const { rendererInstances, peakMemoryBytes } = await getJson(`${url}/stats`);
  assert.equal(rendererInstances, 1);
  assert.ok(peakMemoryBytes < 64 << 20, `${peakMemoryBytes}`);
});

test("erasing the example's chat leaves no word of it, and no blob", async (t) => {
  // An answer that fails half-way stays among the SDK's stream buffers.
  const steps = [
    { tool: "search_upload", input: { query: "secret" } },
    { status: 400, message: "No." },
  ];
  const { url, chat, client } = await start(t, await startProvider(t, (_, step) => steps[step]));
  const part = await upload(new File([REPORT], "secret.pdf"), { ...client, partSize: 1000 });
  await assert.rejects(turn(chat, [userMessage("first", "My secret", part)]));
  assert.equal((await getJson(chat)).keepsSecret, true);
  assert.equal((await getJson(`${chat}/erase`)).keepsSecret, false);
  assert.deepEqual(await getJson(`${url}/blobs`), []);
});

test("an Agent that is no chat and has no bucket takes uploads from those it authorizes", async (t) => {
  const url = `${(await start(t, await startProvider(t))).url}/agents/plain/one/sessions/this`;
  const file = new File([noise(9 * MB)], "data.bin");
  await assert.rejects(upload(file, { url }), { code: "forbidden", status: 403 });
  const client = { url, headers: { key: "open" } };
  assert.equal((await processed(await upload(file, client), client)).status, "ready");
});

test("sub-agents keep their files apart from each other and from their parent", async (t) => {
  const { chat, client } = await start(t, await startProvider(t));
  const [first, second] = ["a", "b"].map((name) => ({
    url: `${chat}/sub/assistant/${name}/sessions/this`,
  }));
  const sessionIds = new Set();
  for (const { url } of [first, second, client]) {
    const part = await upload(new File([REPORT], "report.pdf"), { url, partSize: 1000 });
    assert.equal((await processed(part, { url })).status, "ready");
    const { uploads } = await getJson(`${url}/uploads`);
    assert.equal(uploads.length, 1);
    sessionIds.add(uploads[0].sessionId);
  }
  assert.equal(sessionIds.size, 3);
});

test("an Agent that is destroyed during a run leaves no blob, and starts anew", async (t) => {
  const asked = latch();
  const worker = await start(t, await startProvider(t, () => new Promise(asked.open)));
  const { url } = worker.client;
  await upload(new File([pdf({ picture: true })], "scan.pdf"), { url, partSize: 1000 });
  await asked;
  assert.equal((await getJson(`${worker.url}/blobs`)).length, 1);
  await fetch(`${worker.url}/destroy/one`);
  assert.deepEqual(await getJson(`${worker.url}/blobs`), []);
  const part = await upload(new File([REPORT], "report.pdf"), { url });
  assert.equal((await processed(part, { url })).status, "ready");
  assert.equal((await getJson(`${url}/uploads`)).uploads.length, 1);
});
