import { type Awaitable, after, isPromise, quietly } from "./awaitable.js";
import { chunksOf, TRANSFER_BYTES } from "./bytes.js";
import { SatchelError } from "./errors.js";
import type { RangeSource } from "./source.js";
import { byteOrder, checkSessionId, joinInside } from "./stores/paths.js";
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

/** Holds a store's sink to its contract: nothing after the end, and no `abort` after `finish`. */
export class GuardedSink<Receipt> implements Sink<Receipt> {
  readonly #sink: Sink<Receipt>;
  readonly #checkLive: () => void;
  #ended = false;
  #pending: Awaitable<unknown>;

  constructor(sink: Sink<Receipt>, checkLive = () => {}) {
    this.#sink = sink;
    this.#checkLive = checkLive;
  }

  write(bytes: Uint8Array): Awaitable<void> {
    return this.#step(() => this.#sink.write(bytes));
  }

  finish(): Awaitable<Receipt> {
    const end = (receipt: Receipt) => {
      this.#ended = true;
      return receipt;
    };
    return this.#step(() => after(this.#sink.finish(), end));
  }

  async abort(): Promise<void> {
    if (isPromise(this.#pending)) await quietly(() => this.#pending);
    if (this.#ended) return;
    this.#ended = true;
    await quietly(() => this.#sink.abort());
  }

  #step<T>(step: () => Awaitable<T>): Awaitable<T> {
    if (this.#ended) throw new SatchelError("conflict", "The file is no longer being written.");
    this.#checkLive();
    const result = step();
    this.#pending = result;
    return result;
  }
}

/** Writes a stream in pieces of the size that sinks take, and returns its length. */
export async function copyTo(sink: Sink, stream: ReadableStream<Uint8Array>): Promise<number> {
  let size = 0;
  for await (const chunk of chunksOf(stream)) {
    for (let at = 0; at < chunk.length; at += TRANSFER_BYTES) {
      // A store may keep what it gets, and the chunk is the caller's.
      await sink.write(new Uint8Array(chunk.subarray(at, at + TRANSFER_BYTES)));
    }
    size += chunk.length;
  }
  return size;
}
