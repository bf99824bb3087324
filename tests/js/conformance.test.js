import { join } from "node:path";
import { test } from "node:test";
import { assertConforms } from "../conformance/support/run.js";
import { Server } from "../serve/support/server.js";
import { scratchFolder } from "./support/helpers.js";
import { startNode } from "./support/node-host.js";
import { installed } from "./support/programs.js";
import { startTestWorker } from "./support/workerd.js";

async function startOther(runtime, ...flags) {
  const script = join(import.meta.dirname, "support/other-runtime.js");
  const quiet = { DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" };
  const server = new Server(
    scratchFolder(),
    [],
    [installed(runtime, runtime), "run", ...flags, script],
    quiet,
  );
  await server.start();
  return { url: server.url, close: () => server.stop() };
}

for (const [name, start] of Object.entries({
  "the Node handler": startNode,
  workerd: startTestWorker,
  Deno: () => startOther("deno", "--no-lock", "--allow-all"),
  Bun: () => startOther("bun", "--no-install"),
})) {
  test(`${name} passes the conformance suite`, async (t) => {
    const host = await start();
    t.after(host.close);
    await assertConforms(host);
  });
}
