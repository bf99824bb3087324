import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, expect, form } from "../conformance/support/client.js";
import { startNode } from "../js/support/node-host.js";
import { startFor } from "./support/hosts.js";

const [ORIGIN, TOKEN] = ["https://app.example", "a-token-for-tests"];

/** Hosts that want the token. */
const hosts = {
  serve: (t, origins) =>
    startFor(t, "serve", { flags: ["--token", TOKEN, ...origins.flatMap((it) => ["--cors", it])] }),
  async node(t, cors) {
    const authorize = (request) => request.headers.get("authorization") === `Bearer ${TOKEN}`;
    const host = await startNode({ cors, authorize });
    t.after(host.close);
    return host;
  },
};

const preflight = (url, origin) =>
  fetch(`${url}/sessions/s/upload`, {
    method: "OPTIONS",
    headers: {
      origin,
      "access-control-request-method": "POST",
      "access-control-request-headers": "authorization,idempotency-key",
    },
  });

const allowed = ({ headers }, what = "origin") => headers.get(`access-control-allow-${what}`);

for (const [name, start] of Object.entries(hosts)) {
  test(`${name} lets the listed origins in, and no other`, async (t) => {
    const { url } = await start(t, [ORIGIN]);
    const asked = await preflight(url, ORIGIN);
    assert.deepEqual(
      [asked.status, allowed(asked), allowed(asked, "headers")],
      [204, ORIGIN, "authorization,idempotency-key"],
    );
    const stranger = await preflight(url, "https://other.example");
    assert.deepEqual([stranger.status, allowed(stranger)], [403, null]);

    const request = () => ({ headers: { origin: ORIGIN }, body: form("a.txt", "Hello") });
    const taken = await new Client({ url, token: TOKEN }).send("POST", "/upload", request());
    assert.deepEqual([allowed(taken), taken.headers.get("vary")], [ORIGIN, "origin"]);
    await expect(201, taken);
    // The page must be able to read why it was refused.
    const refused = await new Client({ url }).send("POST", "/upload", request());
    assert.deepEqual([refused.ok, allowed(refused)], [false, ORIGIN]);
  });

  test(`${name} allows no cookies with any origin, and no origin unless asked`, async (t) => {
    const any = await preflight((await start(t, ["*"])).url, ORIGIN);
    assert.deepEqual([allowed(any), allowed(any, "credentials")], ["*", null]);
    const none = await preflight((await start(t, [])).url, ORIGIN);
    assert.deepEqual([none.ok, allowed(none)], [false, null]);
  });
}
