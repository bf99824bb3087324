// The Node host as a process that is called like `satchel serve`. With `--paused` it runs nothing
// in the background.
import { parseArgs } from "node:util";
import { startNode } from "../../js/support/node-host.js";

const { values } = parseArgs({
  allowPositionals: true,
  options: {
    data: { type: "string" },
    listen: { type: "string" },
    set: { type: "string", multiple: true, default: [] },
    paused: { type: "boolean" },
  },
});
const limits = Object.fromEntries(values.set.map((pair) => pair.replace("limits.", "").split("=")));
const wake = values.paused ? () => {} : undefined;
const { url } = await startNode({ folder: values.data, limits, wake });
console.log(`Listening on ${url}`);
