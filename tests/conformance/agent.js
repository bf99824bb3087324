import assert from "node:assert/strict";
import { noise, pdf } from "../js/support/fixtures.js";
import { expect, expectError } from "./support/client.js";
import { check } from "./support/suite.js";

check("the tools are listed for a model, and run", async (session, other) => {
  const names = async (query) =>
    (await expect(200, session.send("GET", `/tools${query}`))).tools.map(({ name }) => name);
  assert.ok((await names("")).includes("view_pages"));
  assert.ok(!(await names("?provider=text-only")).includes("view_pages"));
  await expectError(400, "validation_error", session.send("GET", "/tools?provider=none"));

  await session.upload("sales.csv", "city,sum\nOslo,2\nRome,40\n");
  const query = { sql: 'SELECT sum(sum) AS total FROM "sales.csv"' };
  const { text, isError, content } = await expect(200, session.post("/tools/query_upload", query));
  assert.match(text, /\| 42 \|/);
  assert.deepEqual([isError, content], [false, [{ type: "text", text }]]);
  assert.equal((await expect(200, other.post("/tools/query_upload", query))).isError, true);
  assert.equal((await expect(200, session.post("/tools/none", {}))).isError, true);
  await expectError(400, "parse_error", session.send("POST", "/tools/list_uploads", { body: "[" }));
});

check("a file that the agent makes comes back by its link", async (session) => {
  await expect(200, session.post("/tools/create_document", { path: "a.txt", markdown: "Hello" }));
  const { sent } = await expect(
    200,
    session.post("/tools/send_file?baseUrl=/api", { path: "a.txt" }),
  );
  assert.equal(sent.url, `/api/sessions/${session.id}/uploads/${sent.uploadId}/a.txt`);
  assert.match(String(await session.download(sent.uploadId, "a.txt")), /^Hello/);
});

check("a history's references become files for the model", async (session, other) => {
  const file = pdf("Sales rose.");
  const { uploadId } = await session.upload("a.pdf", file);
  const history = [{ role: "user", content: [{ type: "upload", uploadId }] }];
  const { messages, files } = await expect(
    200,
    session.post("/for-model?provider=anthropic", history),
  );
  const document = messages[0].content.find(({ type }) => type === "document");
  assert.ok(file.equals(Buffer.from(document.source.data, "base64")));
  assert.deepEqual([files[0].outcome, files[0].url], ["file", `satchel:${uploadId}`]);

  const foreign = await expect(200, other.post("/for-model?provider=anthropic", history));
  assert.equal(foreign.files[0].outcome, "unavailable");
  await expectError(400, "validation_error", session.post("/for-model", history));
  await expect(400, session.send("POST", "/for-model?provider=anthropic", { body: "[{" }));
});

check("a long history passes whole, and a client sets no limit", async (session) => {
  const history = [{ role: "user", content: noise(1 << 20).toString("base64") }];
  const path = "/for-model?provider=openai-chat&limits.maxHistoryBytes=9";
  assert.deepEqual(await expect(200, session.post(path, history)), {
    messages: history,
    files: [],
  });
});
