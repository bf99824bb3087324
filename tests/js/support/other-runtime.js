// The routes under Deno or Bun, from that runtime's own server, as a process like `satchel serve`.
import process from "node:process";
import { createSatchel } from "satchel-wasm";
import { diskStores } from "satchel-wasm/node";

const stores = diskStores(process.argv[process.argv.indexOf("--data") + 1]);
const satchel = createSatchel({ ...stores, authorize: () => true });
const failures = await satchel.checkStores();
if (failures.length > 0) throw new Error(failures.join("\n"));

const { Deno, Bun } = globalThis;
const address = { hostname: "127.0.0.1", port: 0 };
const port = Deno
  ? Deno.serve({ ...address, onListen() {} }, satchel.fetch).addr.port
  : Bun.serve({ ...address, fetch: satchel.fetch, idleTimeout: 0 }).port;
console.log(`Listening on http://127.0.0.1:${port}`);
