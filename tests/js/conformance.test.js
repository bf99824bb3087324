import { test } from "node:test";
import { assertConforms } from "../conformance/support/run.js";
import { startNode } from "./support/node-host.js";
import { startTestWorker } from "./support/workerd.js";

for (const [name, start] of Object.entries({
  "the Node handler": startNode,
  workerd: startTestWorker,
})) {
  test(`${name} passes the conformance suite`, async (t) => {
    const host = await start();
    t.after(host.close);
    await assertConforms(host);
  });
}
