import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { SatchelError } from "../errors.js";

const held = new Set<string>();

/** Takes a lock file, or one whose process has died. Returns the function that gives it up. */
export function lock(path: string): () => void {
  if (!tryCreate(path)) {
    const pid = Number(readFileSync(path, "utf8"));
    // In a container, the process that died had the same id as this one.
    const isLive = pid === process.pid ? held.has(path) : isRunning(pid);
    if (!isLive) rmSync(path, { force: true });
    if (isLive || !tryCreate(path)) {
      throw new SatchelError("conflict", `The data folder is in use by process ${pid} (${path}).`);
    }
  }
  held.add(path);
  let released = false;
  return () => {
    if (released) return;
    released = true;
    held.delete(path);
    rmSync(path, { force: true });
  };
}

function tryCreate(path: string): boolean {
  try {
    writeFileSync(path, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
