// Other people's programs, as servers on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { findProgram, ROOT, until } from "./helpers.js";

/** Where the tasks put a program that the machine lacks. */
export function installed(folder, program) {
  const own = join(ROOT, ".toolchain", folder, "bin", program);
  return existsSync(own) ? own : findProgram(program);
}

export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Runs a program until `isUp`, and returns the function that ends it. */
export async function startService(program, args, { signal = "SIGKILL", ...options }, isUp) {
  const child = spawn(program, args, { stdio: ["ignore", "ignore", "pipe"], ...options });
  const exit = once(child, "exit");
  let log = "";
  child.stderr.on("data", (text) => {
    log = (log + text).slice(-4000);
  });
  await until(() => {
    if (child.exitCode !== null) throw new Error(`${program} ended: ${log}`);
    return isUp().catch(() => false);
  });
  return () => child.kill(signal) && exit;
}
