// The manual's Python agent, on Anthropic's own SDK and a real `satchel serve`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, run } from "../js/support/helpers.js";
import { samplesOf } from "../js/support/samples.js";
import { Server } from "../serve/support/server.js";
import { filesIn, startProvider } from "./support/provider.js";

test("the Python agent sends a file, runs tools and shows the model a page", async (t) => {
  const server = await Server.create();
  t.after(() => server.dispose());
  const replies = [
    { tool: "search_upload", input: { query: "harbour" } },
    { tool: "view_pages", input: { upload: "report.pdf", pages: "2" } },
    "Traffic rose.",
  ];
  const provider = await startProvider(t, (_, index) => replies[index]);
  const script = samplesOf("docs/python.md", "python")[0].replace(
    "http://127.0.0.1:4780",
    server.url,
  );
  const env = {
    ANTHROPIC_BASE_URL: provider.url,
    ANTHROPIC_API_KEY: "none",
    NO_PROXY: "127.0.0.1",
  };
  const python = join(ROOT, ".toolchain/langgraph/bin/python");
  assert.equal(
    await run(python, ["-c", script], { cwd: join(ROOT, "samples"), env }),
    "Traffic rose.\n",
  );

  const last = provider.requests.at(-1);
  assert.ok(
    last.tools.some(
      ({ name, input_schema }) => name === "query_upload" && input_schema.properties.sql,
    ),
  );
  assert.match(last.messages[2].content[0].content[0].text, /Harbour traffic report/);
  const pdfs = filesIn(last).filter(({ type }) => type === "application/pdf");
  assert.deepEqual(
    pdfs.map(({ place }) => place),
    ["user", "tool_result"],
  );
});
