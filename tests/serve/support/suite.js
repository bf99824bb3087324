import { test } from "node:test";
import { Client } from "../../conformance/support/client.js";
import { Server } from "./server.js";

/** A test that gets a server of its own, started with `flags`, and a session on it. */
export function check(name, run, flags = []) {
  test(name, async () => {
    const server = await Server.create(...flags);
    try {
      await run(server, new Client(server));
    } finally {
      await server.dispose();
    }
  });
}
