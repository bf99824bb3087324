import { test } from "node:test";
import { Client } from "./client.js";

const host = { url: process.env.SATCHEL_URL, token: process.env.SATCHEL_TOKEN };

/** A test that gets two new sessions, which are deleted after it. */
export function check(name, run) {
  test(name, async () => {
    if (!host.url) throw new Error("Set SATCHEL_URL to the address of the host to check.");
    const sessions = [new Client(host), new Client(host)];
    try {
      await run(...sessions);
    } finally {
      for (const session of sessions) await session.send("DELETE", "");
    }
  });
}
