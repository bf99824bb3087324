// The official MCP clients, against all three servers.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as FirstStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as FirstHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { InMemoryTransport as FirstInMemory } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer as FirstServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { InMemoryTransport, McpServer } from "@modelcontextprotocol/server";
import { createSatchel, memoryStores } from "satchel-wasm";
import { registerSatchelTools } from "satchel-wasm/mcp";
import { Client as Routes } from "../conformance/support/client.js";
import { pdf } from "../js/support/fixtures.js";
import { filesIn, ROOT, run, scratchFolder } from "../js/support/helpers.js";
import { onePage, pixelsOf } from "../js/support/pixels.js";
import { samplesOf } from "../js/support/samples.js";
import { CLI, Server } from "./support/server.js";

const INFO = { name: "tests", version: "1" };
const FILES = {
  "report.pdf": pdf("Ships rose by a tenth.", "Trains fell."),
  "chart.pdf": onePage("1 0 0 rg 0 50 50 50 re f"),
  "sales.csv": "city,sum\nOslo,2\nRome,40\n",
};
const SDKS = {
  1: {
    Client: FirstClient,
    Stdio: FirstStdio,
    Http: FirstHttp,
    Memory: FirstInMemory,
    McpServer: FirstServer,
  },
  2: {
    Client,
    Stdio: StdioClientTransport,
    Http: StreamableHTTPClientTransport,
    Memory: InMemoryTransport,
    McpServer,
  },
};
/** The first call on a machine compiles a component. */
const PATIENCE = { timeout: 300_000 };

async function connect(t, sdk, transport) {
  const client = new sdk.Client(INFO);
  await client.connect(transport, PATIENCE);
  t.after(() => client.close());
  const call = (name, input = {}) =>
    client.callTool({ name, arguments: input }, ...(sdk === SDKS[1] ? [undefined] : []), PATIENCE);
  const text = async (name, input) =>
    (await call(name, input)).content.map((part) => part.text).join("\n");
  return { client, call, text };
}

function folderOf(files, folder = scratchFolder()) {
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

const serveFolder = (t, folder, sdk = SDKS[2]) =>
  connect(t, sdk, new sdk.Stdio({ command: CLI, args: ["mcp", folder], env: process.env }));

async function assertServes({ client, call, text }) {
  const { tools } = await client.listTools();
  const definitions = await createSatchel(memoryStores()).session("s").tools.definitions();
  const essence = ({ name, description, inputSchema: { properties, required = [] } }) => ({
    name,
    description,
    properties,
    required,
  });
  assert.deepEqual(tools.map(essence), definitions.map(essence));
  const changing = tools
    .filter(({ annotations }) => !annotations.readOnlyHint)
    .map(({ name }) => name);
  assert.deepEqual(changing, ["place_upload", "create_document", "edit_pdf", "send_file"]);

  assert.match(await text("read_upload", { upload: "report.pdf", pages: 2 }), /Trains fell/);
  const { content } = await call("view_pages", { upload: "chart.pdf" });
  const { data, mimeType } = content.find(({ type }) => type === "image");
  assert.deepEqual(
    [mimeType, pixelsOf(Buffer.from(data, "base64")).at(0.25, 0.25)],
    ["image/png", "#ff0000"],
  );
  assert.match(await text("query_upload", { sql: 'SELECT sum(sum) FROM "sales.csv"' }), /\| 42 \|/);
  assert.equal((await call("read_upload", { upload: "none.pdf" })).isError, true);
}

for (const [version, sdk] of Object.entries(SDKS)) {
  test(`client ${version} lists, reads, views and queries over stdio`, async (t) => {
    await assertServes(await serveFolder(t, folderOf(FILES), sdk));
  });

  test(`client ${version} does so over HTTP, with the server's token`, async (t) => {
    const server = Object.assign(await Server.create("--token", "secret"), { token: "secret" });
    t.after(() => server.dispose());
    for (const [name, bytes] of Object.entries(FILES))
      await new Routes(server, "s").upload(name, bytes);
    const url = new URL(`${server.url}/sessions/s/mcp`);
    await assert.rejects(connect(t, sdk, new sdk.Http(url)), /401|token/i);
    const requestInit = { headers: { authorization: "Bearer secret" } };
    const mcp = await connect(t, sdk, new sdk.Http(url, { requestInit }));
    await assertServes(mcp);
    await mcp.call("create_document", { path: "a.txt", markdown: "Hello" });
    const [link] = (await mcp.text("send_file", { path: "a.txt" })).match(/http:\S+/);
    assert.match(await (await fetch(link, requestInit)).text(), /^Hello/);
  });

  test(`client ${version} does so with the tools on an McpServer, beside its own`, async (t) => {
    const session = createSatchel(memoryStores()).session("s");
    for (const [name, bytes] of Object.entries(FILES))
      await session.uploads.add(new File([bytes], name));
    const server = new sdk.McpServer(INFO);
    await registerSatchelTools(server, session);
    const [near, far] = sdk.Memory.createLinkedPair();
    await server.connect(far);
    const mcp = await connect(t, sdk, near);
    await assertServes(mcp);
    server.registerTool("greet", {}, () => ({ content: [{ type: "text", text: "Hi" }] }));
    assert.equal(await mcp.text("greet"), "Hi");
  });
}

test("a folder's files go by their paths, and are read anew when they change", async (t) => {
  const folder = folderOf({
    "notes.txt": "At the top",
    "a/notes.txt": "In a",
    "a/sales.csv": "n\n1\n",
    "b/sales.csv": "n\n2\n",
    "uploads/b/only.txt": "Alone",
  });
  const { text } = await serveFolder(t, folder);
  const read = (upload) => text("read_upload", { upload });
  assert.match(await text("list_uploads"), /^5 uploads.*\n- a\/notes\.txt \(upload/);
  assert.match(await read("notes.txt"), /At the top/);
  assert.match(await read("./a/notes.txt"), /In a/);
  assert.match(await read(join(folder, "a/notes.txt")), /In a/);
  assert.match(await read("only.txt"), /Alone/);
  assert.match(await read("uploads/b/only.txt"), /Alone/);
  assert.match(await read("b/notes.txt"), /There is no upload "b\/notes.txt"/);
  assert.match(await read("sales.csv"), /Give a whole path: a\/sales.csv, b\/sales.csv/);
  const sum = { sql: 'SELECT a.n * 10 + b.n FROM "a/sales.csv" a, "b/sales.csv" b' };
  assert.match(await text("query_upload", sum), /\| 12 \|/);

  folderOf({ "b/sales.csv": "n\n3\n", "c/new.txt": "A walrus" }, folder);
  rmSync(join(folder, "a/notes.txt"));
  assert.match(await text("query_upload", sum), /\| 13 \|/);
  assert.match(await text("search_upload", { query: "walrus" }), /- "c\/new.txt".*A walrus/);
  assert.match(await read("a/notes.txt"), /There is no upload/);
});

test("what the agent makes lands in the folder and stays, and nothing else does", async (t) => {
  const folder = folderOf(FILES);
  const { text, call } = await serveFolder(t, folder);
  await call("view_pages", { upload: "report.pdf" });
  await call("create_document", {
    path: "out/sum.csv",
    sql: 'SELECT sum(sum) AS total FROM "sales.csv"',
  });
  await call("edit_pdf", { path: "report.pdf", parts: [{ upload: "report.pdf", pages: "2" }] });
  assert.ok(
    (await text("send_file", { path: "out/sum.csv" })).includes(join(folder, "out/sum.csv")),
  );
  rmSync(join(folder, "sales.csv"));
  assert.match(await text("read_upload", { upload: "out/sum.csv" }), /\| 42 \|/);
  const files = filesIn(folder).map((path) => relative(folder, path));
  assert.deepEqual(files, ["chart.pdf", "out/sum.csv", "report-2.pdf", "report.pdf"]);
  assert.ok(FILES["report.pdf"].equals(readFileSync(join(folder, "report.pdf"))));
});

test("PDFs from any subfolder can be joined", async (t) => {
  const folder = folderOf({ "a/one.pdf": pdf("First"), "site/uploads/one.pdf": pdf("Second") });
  const { text } = await serveFolder(t, folder);
  const parts = [{ upload: "a/one.pdf" }, { upload: "site/uploads/one.pdf" }];
  assert.match(await text("edit_pdf", { path: "both.pdf", parts }), /The file is at/);
  assert.match(await text("read_upload", { upload: "both.pdf" }), /First.*Second/s);
});

test("no tool reaches outside the folder, or a hidden file", async (t) => {
  const outside = folderOf({ "secret.txt": "Classified", "secret.pdf": pdf("Classified") });
  const folder = folderOf({
    ".env": "Classified",
    "a/.git/config": "Classified",
    "open.txt": "Open",
  });
  symlinkSync(outside, join(folder, "link"));
  symlinkSync(join(outside, "secret.txt"), join(folder, "link.txt"));
  const { text, call } = await serveFolder(t, folder);
  const up = relative(folder, outside);
  for (const path of [
    "link.txt",
    "link/secret.pdf",
    `${up}/secret.pdf`,
    join(outside, "secret.pdf"),
    ".env",
    "a/.git/config",
  ]) {
    for (const [name, input] of [
      ["read_upload", { upload: path }],
      ["send_file", { path }],
      ["edit_pdf", { path: "copy.pdf", parts: [{ upload: path }] }],
    ])
      assert.equal((await call(name, input)).isError, true, `${name} ${path}`);
  }
  for (const path of ["link/new.txt", `${up}/new.txt`, "a/.git/new.txt"]) {
    assert.equal((await call("create_document", { path, markdown: "New" })).isError, true, path);
    assert.equal((await call("place_upload", { upload: "open.txt", path })).isError, true, path);
  }
  assert.doesNotMatch(await text("search_upload", { query: "classified" }), /Classified/);
  assert.match(await text("list_uploads"), /^1 upload:.*cannot be opened: 2, .*"link.txt"/s);
  assert.equal(filesIn(outside).length, 2);
  await assert.rejects(run(CLI, ["mcp", join(folder, "none")]), /There is no folder/);
});

test("the samples of docs/mcp.md run", async (t) => {
  const { args } = JSON.parse(samplesOf("docs/mcp.md", "json")[0]).mcpServers.files;
  const transport = new StdioClientTransport({
    command: CLI,
    args: args.with(-1, folderOf(FILES)),
    env: process.env,
  });
  assert.match(await (await connect(t, SDKS[2], transport)).text("list_uploads"), /^3 uploads/);
  await run(process.execPath, ["--input-type=module", "-e", samplesOf("docs/mcp.md", "js")[0]], {
    cwd: ROOT,
  });
});
