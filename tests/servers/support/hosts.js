import { join } from "node:path";
import { CLI, Server } from "../../serve/support/server.js";

export const HOSTS = {
  "satchel serve": [CLI],
  Node: [process.execPath, join(import.meta.dirname, "node-serve.js")],
};

/** A process of that host on the place's stores. */
export async function startHost(host, { env }, limits = {}) {
  const flags = Object.entries(limits).flatMap(([name, value]) => [
    "--set",
    `limits.${name}=${value}`,
  ]);
  const server = new Server(undefined, flags, HOSTS[host], env);
  await server.start();
  return server;
}
