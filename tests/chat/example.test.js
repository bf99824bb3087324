// The parts of examples/chat that need no Worker around them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { createSatchel, memoryStores } from "satchel-wasm";
import { ROOT } from "../js/support/helpers.js";
import { photo } from "./support/fixtures.js";

/** Compiles a file of the server. A `data:` URL cannot import a package by its name. */
function load(name) {
  const { outputFiles } = buildSync({
    entryPoints: [join(ROOT, "examples/chat/server", name)],
    write: false,
  });
  const code = outputFiles[0].text.replace(
    '"satchel-wasm"',
    `"${import.meta.resolve("satchel-wasm")}"`,
  );
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

test("a picture fails unless the Images binding answers with a whole JPEG", async () => {
  const { avif } = await load("avif.ts");
  const picture = await photo("avif", 64, 48);
  const jpeg = await photo("jpeg", 64, 48);
  async function convertWith(answer) {
    const output = async () => ({ response: () => new Response(answer) });
    const images = { input: () => ({ transform: () => ({ output }) }) };
    const session = createSatchel({ ...memoryStores(), preprocessors: [avif(images)] }).session(
      "s",
    );
    const { status, error, artifacts } = await session.uploads.add(picture, { filename: "a.avif" });
    return {
      status,
      error: error?.message ?? error,
      hasJpeg: artifacts.some(({ role }) => role === "model-image"),
    };
  }
  assert.deepEqual(await convertWith(jpeg), { status: "ready", error: undefined, hasJpeg: true });
  for (const answer of ["", "ERROR 9412: not an image", picture, jpeg.subarray(0, -100)]) {
    const error = "The picture could not be converted.";
    assert.deepEqual(await convertWith(answer), { status: "failed", error, hasJpeg: false });
  }
});

test("the visitor's cookie is Secure wherever it can be", async () => {
  const { whoami } = await load("visitor.ts");
  const cookieAt = (url) => whoami(new Request(url)).headers.get("set-cookie");
  assert.match(cookieAt("https://chat.example/whoami"), /; HttpOnly;.*; Secure$/);
  assert.doesNotMatch(cookieAt("http://localhost/whoami"), /Secure/);
});
