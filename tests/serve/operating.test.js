// Session tokens, /health and /metrics.
import assert from "node:assert/strict";
import { jwtVerify, SignJWT, UnsecuredJWT } from "jose";
import { Client, expect, expectError } from "../conformance/support/client.js";
import { launchBrowser } from "../js/support/browser.js";
import { listen } from "../js/support/helpers.js";
import { check } from "./support/suite.js";

const SECRET = "a-token-that-is-long-enough-to-sign-with";
const KEY = new TextEncoder().encode(SECRET);
const FLAGS = ["--token", SECRET, "--cors", "*"];

const as = ({ url }, token, id = "s") => new Client({ url, token }, id);
const issue = async (server, wish = {}) =>
  (await expect(201, as(server, SECRET).post("/token", wish))).token;
const sign = (claims, key = KEY) =>
  new SignJWT(claims).setProtectedHeader({ alg: "HS256" }).sign(key);
const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;

check(
  "a session's token reaches that session's uploads, and nothing else",
  async (server) => {
    const token = await issue(server);
    assert.equal((await jwtVerify(token, KEY)).payload.sub, "s");
    const session = as(server, token);
    const { uploadId } = await session.upload("a.txt", "Mine");
    for (const refused of [
      as(server, token, "s2").send("GET", "/uploads"),
      as(server, token, "s%2F..%2Fs2").send("GET", "/mcp"),
      as(server, token, "s2").send("DELETE", ""),
      session.post("/token", {}),
      session.post("/tools/list_uploads", {}),
      session.post("/for-model?provider=anthropic", []),
      session.post("/mcp", {}),
      fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${token}` } }),
    ])
      await expectError(403, "forbidden", refused);

    const reader = as(server, await issue(server, { scope: "read agent" }));
    assert.match(
      (await expect(200, reader.post("/tools/read_upload", { upload: "a.txt" }))).text,
      /Mine/,
    );
    await expectError(403, "forbidden", reader.post("/tools/place_upload", { upload: "a.txt" }));
    await expectError(403, "forbidden", reader.send("DELETE", `/uploads/${uploadId}`));
    for (const wish of [{ scope: "all" }, { expiresInSeconds: 0 }, { expiresIn: 5 }])
      await expectError(400, "validation_error", as(server, SECRET).post("/token", wish));
  },
  FLAGS,
);

check(
  "an application can sign its own, and none counts that is forged or has expired",
  async (server) => {
    const list = (token) => as(server, token).send("GET", "/uploads");
    const claims = { sub: "s", exp: inSeconds(600) };
    await expect(200, list(await sign(claims)));
    assert.match(
      (await expectError(401, "unauthorized", list(await sign({ ...claims, exp: inSeconds(-1) }))))
        .message,
      /expired/,
    );
    for (const token of [
      await sign(claims, KEY.toReversed()),
      await sign({ sub: "s" }),
      new UnsecuredJWT(claims).encode(),
    ])
      await expectError(401, "unauthorized", list(token));
  },
  FLAGS,
);

check(
  "a short token signs nothing",
  async (server) => {
    const refusal = await expectError(
      400,
      "validation_error",
      as(server, "short").post("/token", {}),
    );
    assert.match(refusal.message, /32 bytes/);
    const token = await sign({ sub: "s", exp: inSeconds(600) }, new TextEncoder().encode("short"));
    await expect(401, as(server, token).send("GET", "/uploads"));
  },
  ["--token", "short"],
);

check(
  "a page of another origin uploads straight to the server",
  async (server) => {
    const [site, browser] = [await listen((_, response) => response.end()), await launchBrowser()];
    try {
      const page = await browser.newPage();
      await page.goto(site.url);
      const upload = async ([url, token]) => {
        const body = new FormData();
        body.append("file", new File(["From a page"], "a.txt"));
        return (
          await fetch(url, { method: "POST", body, headers: { authorization: `Bearer ${token}` } })
        ).json();
      };
      const answer = await page.evaluate(upload, [
        `${server.url}/sessions/s/upload`,
        await issue(server),
      ]);
      assert.equal(answer.extractedContent, "From a page");
    } finally {
      await browser.close();
      site.close();
    }
  },
  FLAGS,
);

check(
  "/health needs no token, and /metrics counts by route",
  async (server) => {
    assert.deepEqual(await expect(200, fetch(`${server.url}/health`)), { status: "ok" });
    await expect(401, fetch(`${server.url}/metrics`));
    const session = as(server, SECRET, "private");
    const { uploadId } = await session.upload("a.txt", "Words");
    await session.get(uploadId);
    await expect(404, session.send("GET", "/private"));
    const text = await (
      await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${SECRET}` } })
    ).text();
    assert.match(
      text,
      /^satchel_http_requests_total{method="GET",route="\/sessions\/:id\/uploads\/:upload",status="200"} 2$/m,
    );
    assert.match(text, /^satchel_due 0$/m);
    assert.doesNotMatch(text, new RegExp(`private|${uploadId}`));
  },
  FLAGS,
);
