import { createSatchel } from "satchel-wasm";
import { diskStores, nodeHandler } from "satchel-wasm/node";
import { listen, scratchFolder } from "./helpers.js";

/** The routes, open to all, from `node:http` over stores on disk. */
export async function startNode({ folder = scratchFolder(), ...options } = {}) {
  const satchel = createSatchel({ ...diskStores(folder), authorize: () => true, ...options });
  const server = await listen(nodeHandler(satchel));
  return { url: server.url, close: () => satchel.close().then(server.close) };
}
