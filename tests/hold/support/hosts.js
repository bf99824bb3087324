// The three hosts behind one face: `url`, `stop()`, and `holds(text, session)`.
import { join } from "node:path";
import { expect } from "../../conformance/support/client.js";
import { json, scratchFolder } from "../../js/support/helpers.js";
import { bundle, startWorkerd } from "../../js/support/workerd.js";
import { CLI, Server } from "../../serve/support/server.js";

export const limitFlags = (limits = {}) =>
  Object.entries(limits).flatMap(([name, value]) => ["--set", `limits.${name}=${value}`]);

/** `launcher` is a command that runs the rest of its arguments. */
const processHost =
  (...command) =>
  async ({ data = scratchFolder(), limits, flags = [], launcher = [] } = {}) => {
    const server = new Server(data, [...limitFlags(limits), ...flags], [...launcher, ...command]);
    await server.start();
    return server;
  };

let bundled;

async function workerd({ limits = {}, hasHold = false, ...options } = {}) {
  bundled ??= bundle(join(import.meta.dirname, "worker"));
  const objects = { SESSIONS: "OpenFiles" };
  const { url, inspectorUrl, close } = await startWorkerd(await bundled, {
    objects,
    bindings: { LIMITS: limits, HOLDS: hasHold },
    ...options,
  });
  const call = (name, ...values) => expect(200, fetch(`${url}/call/${name}`, json(values)));
  const blobKeys = () => expect(200, fetch(`${url}/bucket/`));
  const holds = async (text, { id }) => (await call("object", id, "dump")).includes(text);
  return { url, inspectorUrl, stop: close, call, blobKeys, holds };
}

export const start = {
  serve: processHost(CLI),
  node: processHost(process.execPath, join(import.meta.dirname, "node-serve.js")),
  workerd,
};

/** Starts a host that stops when the test ends. */
export async function startFor(t, name, options) {
  const host = await start[name](options);
  t.after(() => host.stop());
  return host;
}
