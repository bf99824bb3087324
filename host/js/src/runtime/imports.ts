// The imports of the `files` component. Each adapts one interface of `wit/` to the call's host.
import type * as witJournal from "../../generated/files/interfaces/satchel-files-journal.js";
import { type Awaitable, after } from "../awaitable.js";
import { SatchelError } from "../errors.js";
import { toNumber } from "../outcome.js";
import { Scope } from "../scope.js";
import { checkSessionId } from "../stores/paths.js";
import { GuardedSink } from "../stores/sinks.js";
import type { BlobStore, Journal, LogId, Owner } from "../stores/types.js";
import { batch } from "./batch.js";
import type { Call } from "./call.js";
import { extraFormats } from "./extras.js";
import type { FilesCall } from "./host.js";
import { platform, runtimeOptions } from "./platform.js";
import { converterImports } from "./prepare.js";
import { Preprocessor } from "./preprocess.js";
import { render } from "./renderer.js";
import { abort, Folder, monitor, Part, Resource, Sink, Source } from "./resources.js";
import type { Run as HeldRun } from "./runs.js";
import { workbenchImports } from "./workbench.js";

type Current = () => FilesCall;

/** The most that `getRandomValues` fills at once. */
const RANDOM_BYTES = 1 << 16;

export function imports(current: Current) {
  const preprocessors = () =>
    current().host.preprocessors.map((one) => new Preprocessor(current(), one));
  return {
    ...converterImports(current),
    ...workbenchImports(current),
    batch: batch(current),
    blobStore: blobStore(current),
    control: control(current),
    extraFormats: extraFormats(current),
    journal: journal(current),
    monitor: monitor(current),
    preprocessor: { preprocessors },
    render: render(current),
    workspace: workspace(current),
  };
}

function workspace(current: Current) {
  const store = () => current().host.stores.workspace;
  return {
    sessionFolder: (sessionId: string) =>
      current().answer(() => new Folder(current(), new Scope(store(), sessionId))),
    sessionPath: (sessionId: string) => store().sessionPath?.(sessionId) ?? "",
  };
}

function journal(current: Current) {
  const ask = <T, U>(work: (journal: Journal) => Awaitable<T>, then: (value: T) => U) =>
    current().answer(() => after(work(current().host.stores.journal), then));
  return {
    read: (id: LogId) =>
      ask(
        (journal) => journal.read(id),
        ({ version, events }) => ({ version: BigInt(version), events: [...events] }),
      ),
    append: (id: LogId, version: bigint, change: witJournal.Change) =>
      ask(
        (journal) =>
          journal.append(id, Number(version), { ...change, dueAt: toNumber(change.dueAt) }),
        Boolean,
      ),
    names: (sessionId: string, tag: string | undefined, after: string, limit: number) =>
      ask(
        (journal) => journal.names(sessionId, tag, after, limit),
        (names) => [...names],
      ),
    due: (limit: number) =>
      ask(
        (journal) => journal.due(limit),
        (logs) => logs.map(({ id, dueAt }) => ({ id, dueAt: BigInt(dueAt) })),
      ),
  };
}

function blobStore(current: Current) {
  const ask = <T>(owner: Owner, work: (blobs: BlobStore, call: Call) => Awaitable<T>) => {
    const call = current();
    return call.answer(() => {
      const { blobs } = call.host.stores;
      if (!blobs) throw new SatchelError("unsupported", "This host has no blob store.");
      checkSessionId(owner.sessionId);
      return work(blobs, call);
    });
  };
  return {
    newRef: (owner: Owner) => ask(owner, (blobs) => blobs.newRef(owner)),
    open: (owner: Owner, ref: string) =>
      ask(owner, (blobs, call) =>
        after(blobs.open(owner, ref), (source) => new Source(call, source)),
      ),
    create: (owner: Owner, ref: string, length: bigint | undefined) =>
      ask(owner, (blobs, call) =>
        after(
          blobs.create(owner, ref, toNumber(length)),
          (sink) => new Sink(call, new GuardedSink(sink), abort),
        ),
      ),
    release: (owner: Owner, refs: string[]) => ask(owner, (blobs) => blobs.release(owner, refs)),
    beginParts: (owner: Owner, ref: string) => ask(owner, (blobs) => blobs.beginParts(owner, ref)),
    createPart: (owner: Owner, ref: string, token: string, number: number, length: bigint) =>
      ask(owner, (blobs, call) =>
        after(
          blobs.createPart(owner, ref, token, number, Number(length)),
          (sink) => new Part(call, new GuardedSink(sink), abort),
        ),
      ),
    completeParts: (owner: Owner, ref: string, token: string, receipts: string[]) =>
      ask(owner, (blobs) => blobs.completeParts(owner, ref, token, receipts)),
    abortParts: (owner: Owner, ref: string, token: string) =>
      ask(owner, (blobs) => blobs.abortParts(owner, ref, token)),
  };
}

class Run extends Resource<HeldRun> {
  constructor(call: FilesCall, run: HeldRun) {
    super(call, run, () => {
      call.hold(undefined);
      run.end();
    });
    call.hold(run);
  }
}

function control(current: Current) {
  return {
    now: () => BigInt(Date.now()),
    random(length: number): Uint8Array {
      const bytes = new Uint8Array(length);
      for (let at = 0; at < length; at += RANDOM_BYTES)
        crypto.getRandomValues(bytes.subarray(at, at + RANDOM_BYTES));
      return bytes;
    },
    settings: () => [
      ["hostMemory", String(runtimeOptions().maxMemoryBytes)],
      ["hasWorkbench", String(!platform().lacksWorkbench)],
      ...(current().host.stores.journal.shared ? [["hostId", current().host.runs.hostId]] : []),
      ...current().host.settings,
    ],
    wake: (_sessionId: string, at: bigint) =>
      current().answer(() => current().host.wake(Number(at))),
    beginRun(owner: Owner, alone: boolean) {
      const call = current();
      return call.answer(async () => {
        const run = await call.host.runs.begin(owner, alone, call.stop);
        return run && new Run(call, run);
      });
    },
    stopRun: (owner: Owner) => current().host.runs.stop(owner),
    runProgress(owner: Owner) {
      const progress = current().host.runs.progress(owner);
      return (
        progress && { ...progress, done: BigInt(progress.done), total: BigInt(progress.total) }
      );
    },
    sleep: (milliseconds: number) => current().whileWaiting(current().stop.sleep(milliseconds)),
  };
}
