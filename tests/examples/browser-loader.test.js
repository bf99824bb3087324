// The package's loader for browsers, against a network that fails. No other entry may be imported.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { configureRuntime, convert, render } from "../../host/js/dist/entry/browser.js";
import { pdf } from "../js/support/fixtures.js";

const REPORT = pdf("Ships rose.");

const FAULTS = {
  offline: () => Promise.reject(new TypeError("Failed to fetch")),
  portal: () => new Response("<p>Sign in", { headers: { "content-type": "text/html" } }),
  cutOff: () =>
    new Response(new ReadableStream({ pull: (body) => body.error(new Error("reset")) })),
  busy: () => new Response("", { status: 503 }),
};

/** The downloads of `module` meet the `faults` in turn, and then work. Returns those left. */
function failDownloads(t, module, faults) {
  t.mock.method(globalThis, "fetch", async (url) => {
    const fault = url.pathname.includes(`/${module}/`) && faults.shift();
    return fault ? fault() : new Response(await readFile(url));
  });
  return faults;
}

test("a download that fails for a moment is tried again", async (t) => {
  const left = failDownloads(t, "converter", [FAULTS.offline, FAULTS.portal, FAULTS.cutOff]);
  assert.match((await convert(REPORT)).markdown, /Ships rose/);
  assert.deepEqual(left, []);
});

test("a host's own retry decides when to give up, and the next call tries anew", async (t) => {
  configureRuntime({ retryDownload: (download) => download().catch(download) });
  failDownloads(t, "renderer", [FAULTS.offline, FAULTS.busy, FAULTS.offline]);
  await assert.rejects(render(REPORT).next(), {
    code: "unavailable",
    message: /^Satchel could not download .*renderer.*: status 503\.$/,
  });
  assert.equal((await render(REPORT).next()).value.page, 1);
  assert.throws(() => configureRuntime({ retryDownload: 3 }), { code: "invalid-argument" });
});
