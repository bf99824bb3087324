import { type Awaitable, after } from "./awaitable.js";
import { SatchelError } from "./errors.js";
import type { RangeSource } from "./source.js";
import { byteOrder, checkSessionId, joinInside } from "./stores/paths.js";
import { GuardedSink } from "./stores/sinks.js";
import type { Entry, Sink, Workspace } from "./stores/types.js";

/**
 * A revocable view of one folder of a workspace, which no path can leave. It is synchronous
 * wherever the workspace is.
 */
export class Scope {
  readonly #workspace: Workspace;
  readonly #sessionId: string;
  readonly #path: string;
  readonly #parent: Scope | undefined;
  #revoked = false;

  constructor(workspace: Workspace, sessionId: string, path = "", parent?: Scope) {
    this.#workspace = workspace;
    this.#sessionId = checkSessionId(sessionId);
    this.#path = path;
    this.#parent = parent;
  }

  subfolder(path: string): Scope {
    return new Scope(this.#workspace, this.#sessionId, this.#resolve(path), this);
  }

  open(path: string): Awaitable<RangeSource> {
    return this.#workspace.open(this.#sessionId, this.#resolve(path));
  }

  create(path: string): Awaitable<Sink> {
    const target = this.#resolve(path);
    if (target === this.#path) throw new SatchelError("invalid-argument", "A file needs a name.");
    const sink = this.#workspace.create(this.#sessionId, target);
    return after(sink, (sink) => new GuardedSink(sink, () => this.#checkLive()));
  }

  list(path: string): Awaitable<Entry[]> {
    const entries = this.#workspace.list(this.#sessionId, this.#resolve(path));
    return after(entries, (entries) => [...entries].sort((a, b) => byteOrder(a.name, b.name)));
  }

  remove(path: string): Awaitable<void> {
    return this.#workspace.remove(this.#sessionId, this.#resolve(path));
  }

  /** Ends this view, and the views and sinks made from it. */
  revoke(): void {
    this.#revoked = true;
  }

  #resolve(path: string): string {
    this.#checkLive();
    return joinInside(this.#path, path);
  }

  #checkLive(): void {
    if (this.#revoked) throw new SatchelError("forbidden", "The run that had this folder is over.");
    if (this.#parent) this.#parent.#checkLive();
  }
}
