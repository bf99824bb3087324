// How much memory a host holds.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { WebSocket } from "undici";

const POKE_MS = 200;

/** The resident memory of this process's child that runs `program`. Linux only. */
export function residentMib(program) {
  const read = (path) => readFileSync(`/proc/${path}`, "utf8");
  const children = read(`${process.pid}/task/${process.pid}/children`).trim().split(" ");
  const child = children.find((pid) => read(`${pid}/comm`).includes(program));
  return Math.round(read(`${child}/status`).match(/VmRSS:\s+(\d+)/)[1] / 1024);
}

/**
 * What counts toward a Worker's 128 MB: its live objects and buffers, and its linear memory. The
 * resident memory of a local workerd also has the simulator of R2, SQLite's caches, and garbage
 * that V8 has no cap to collect for.
 */
export async function isolateMib(worker) {
  const stats = async () => (await fetch(`${worker.url}/stats`)).json();
  const socket = new WebSocket(new URL("/core:user:", await worker.inspectorUrl()));
  await once(socket, "open");
  const ask = async (method) => {
    socket.send(JSON.stringify({ id: 1, method }));
    // workerd collects only when the isolate next runs.
    const poking = setInterval(stats, POKE_MS);
    const [{ data }] = await once(socket, "message").finally(() => clearInterval(poking));
    return JSON.parse(data).result;
  };
  await ask("HeapProfiler.collectGarbage");
  const heap = await ask("Runtime.getHeapUsage");
  socket.close();
  const mib = (bytes) => Number((bytes / 2 ** 20).toFixed(2));
  return {
    heap: mib(heap.usedSize + heap.embedderHeapUsedSize + heap.backingStorageSize),
    linear: mib((await stats()).peakMemoryBytes),
  };
}
