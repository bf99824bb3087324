import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const BUILT = fileURLToPath(new URL("../../../target/release/satchel", import.meta.url));
export const CLI = process.env.SATCHEL_CLI ?? BUILT;

/** A real `satchel serve` on a data folder, which can be stopped and started again. */
export class Server {
  #child;
  #exit;

  /** Starts one on a new folder. Both are gone after `dispose`. */
  static async create(...flags) {
    const server = new Server(await mkdtemp(join(tmpdir(), "satchel-serve-")), flags);
    await server.start();
    return server;
  }

  /** `command` is what stands before `serve`. Without `data`, `env` names the stores. */
  constructor(data, flags = [], command = [CLI], env = {}) {
    this.env = env;
    this.command = command;
    this.data = data;
    this.flags = flags.includes("--listen") ? flags : [...flags, "--listen", "127.0.0.1:0"];
  }

  /** Rejects, with its log, if the server exits instead of listening. */
  async start() {
    const { SATCHEL_TOKEN: _, ...env } = process.env;
    const data = this.data ? ["--data", this.data] : [];
    const [program, ...args] = [...this.command, "serve", ...data, ...this.flags];
    this.#child = spawn(program, args, { env: { ...env, ...this.env } });
    this.#exit = once(this.#child, "close").then(([code]) => code);
    this.log = "";
    this.#child.stderr.on("data", (text) => {
      this.log += text;
    });
    const refusal = this.#exit.then((code) => new Error(`exit ${code}: ${this.log}`));
    const first = await Promise.race([once(createInterface(this.#child.stdout), "line"), refusal]);
    if (first instanceof Error) throw first;
    this.url = first[0].replace("Listening on ", "");
  }

  signal(name) {
    this.#child.kill(name);
  }

  /** Resolves to the exit code. */
  stop(signal = "SIGKILL") {
    this.#child.kill(signal);
    return this.#exit;
  }

  async dispose() {
    await this.stop();
    await rm(this.data, { recursive: true });
  }

  /** Where a file of an upload lies. */
  pathOf(session, uploadId, name = "") {
    return join(this.data, "sessions", session.id, "uploads", uploadId, name);
  }

  /** Every file and folder whose name or bytes hold `text`. */
  async search(text) {
    const found = [];
    for (const entry of await readdir(this.data, { recursive: true, withFileTypes: true })) {
      const path = join(entry.parentPath, entry.name);
      const bytes = entry.isFile() ? await readFile(path) : "";
      if (entry.name.includes(text) || bytes.includes(text)) found.push(relative(this.data, path));
    }
    return found;
  }

  /** Files come and go under a search while the server works, and then it has to be repeated. */
  holds(text) {
    return this.search(text).then(
      (found) => found.length > 0,
      (error) => (error.code === "ENOENT" ? this.holds(text) : Promise.reject(error)),
    );
  }
}
