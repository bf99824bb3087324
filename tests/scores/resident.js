import { readFileSync } from "node:fs";

/** The resident memory of this process's child that runs `program`. Linux only. */
export function residentMib(program) {
  const read = (path) => readFileSync(`/proc/${path}`, "utf8");
  const children = read(`${process.pid}/task/${process.pid}/children`).trim().split(" ");
  const child = children.find((pid) => read(`${pid}/comm`).includes(program));
  return Math.round(read(`${child}/status`).match(/VmRSS:\s+(\d+)/)[1] / 1024);
}
