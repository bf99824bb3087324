import assert from "node:assert/strict";
import { expect, expectError, form } from "../conformance/support/client.js";
import { assertConforms } from "../conformance/support/run.js";
import { Server } from "./support/server.js";
import { check } from "./support/suite.js";

const TOKEN = "a-token-for-tests";

check("it passes the conformance suite", (server) => assertConforms(server));

check("a second server on the same data folder is refused", async (server, session) => {
  await assert.rejects(new Server(server.data).start(), /exit 1: .*another/is);
  assert.equal((await session.upload("a.txt", "Still here")).status, "ready");
});

check("an address beyond loopback needs a token", async (server) => {
  // The folder is taken, so even a server that let the address pass would never listen.
  const exposed = new Server(server.data, ["--listen", "0.0.0.0:0"]);
  await assert.rejects(exposed.start(), /exit 2: .*--token/s);
});

check(
  "with a token, only requests that carry it are taken",
  async (server, session) => {
    for (const [token, status] of [
      [undefined, 401],
      ["wrong", 401],
      [TOKEN, 200],
    ]) {
      server.token = token;
      await expect(status, session.send("GET", "/uploads"));
    }
  },
  ["--token", TOKEN],
);

check(
  "a host can narrow the size and the types",
  async (_, session) => {
    const post = (name, content) => session.send("POST", "/upload", { body: form(name, content) });
    const code = async (pending) => (await expectError(400, "validation_error", pending)).code;
    assert.equal(await code(post("a.txt", "x".repeat(101))), "too-large");
    assert.equal(await code(post("a.txt", "x".repeat(1 << 20))), "too-large");
    assert.equal(await code(post("a.txt", "%PDF-1.7\n")), "unsupported");
    await expect(201, post("a.txt", "x".repeat(100)));
  },
  ["--set", "limits.maxFileBytes=100", "--set", "allowedTypes=text/*"],
);
