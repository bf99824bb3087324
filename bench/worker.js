import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const TICKS_A_SECOND = 100;
const POLL_MS = 100;

/** The user and system time of a living process. */
export function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  return (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND;
}

/** A process that answers one job at a time. It starts when asked, and again after it has ended. */
export class Worker {
  #command;
  #child;
  #answers;

  constructor(...command) {
    this.#command = command;
  }

  /** A job that takes more than `limit` seconds of CPU ends the process. */
  async ask(job, limit = Number.POSITIVE_INFINITY) {
    if (!this.#child) this.#start();
    const child = this.#child;
    const allowed = cpuSeconds(child.pid) + limit;
    let failure = "fails";
    const watch = setInterval(() => {
      const isAlive = child.exitCode === null && child.signalCode === null;
      if (!isAlive || cpuSeconds(child.pid) < allowed) return;
      failure = "timeout";
      child.kill("SIGKILL");
    }, POLL_MS);
    child.stdin.write(`${JSON.stringify(job)}\n`);
    const { done, value } = await this.#answers.next();
    clearInterval(watch);
    if (!done) return JSON.parse(value);
    this.stop();
    return { failure };
  }

  stop() {
    this.#child?.kill("SIGKILL");
    this.#child = undefined;
  }

  #start() {
    const [program, ...args] = this.#command;
    this.#child = spawn(program, args, { stdio: ["pipe", "ignore", "ignore", "pipe"] });
    // A process that has died shows as a missing answer.
    this.#child.stdin.on("error", () => {});
    this.#answers = createInterface(this.#child.stdio[3])[Symbol.asyncIterator]();
  }
}
