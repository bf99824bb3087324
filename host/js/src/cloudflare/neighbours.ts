// A fork is the one call that writes to another session, whose stores lie in another object.
import { SatchelError, toSatchelError } from "../errors.js";
import type { Journal, LogChange, Sink, Stores, Workspace } from "../stores/types.js";

/** The binding of a `SessionObject` class. */
export interface SessionNamespace {
  idFromName(name: string): DurableObjectId;
  get(id: DurableObjectId): unknown;
}

/** A call of one method of the journal or the workspace. */
export interface StoreCall {
  store: "journal" | "workspace";
  method: string;
  values: unknown[];
}

/** RPC would lose the code of a thrown error. */
type Reply = { value?: unknown; error?: { code: string; message: string } };

type Methods = Record<string, (...values: unknown[]) => unknown>;

/** Stores that hand the calls for any session but that of the object `self` to its own object. */
export function withNeighbours(
  own: Stores,
  namespace: SessionNamespace,
  self: DurableObjectId,
): Stores {
  function forward<Store extends Journal | Workspace>(
    store: StoreCall["store"],
    local: Store,
  ): Store {
    const methodOf = (_: Store, method: string) => {
      const call = (local as unknown as Methods)[method]?.bind(local);
      if (!call || method === "due") return call;
      return (...values: [string | { sessionId: string }, ...unknown[]]) => {
        const id = namespace.idFromName(
          typeof values[0] === "string" ? values[0] : values[0].sessionId,
        );
        return id.equals(self)
          ? call(...values)
          : ask(namespace.get(id), { store, method, values });
      };
    };
    return new Proxy(local, { get: methodOf });
  }
  return {
    ...own,
    journal: forward("journal", own.journal),
    workspace: forward("workspace", own.workspace),
  };
}

async function ask(object: unknown, call: StoreCall): Promise<unknown> {
  const neighbour = object as { useSatchelStore(call: StoreCall): Promise<Reply & Disposable> };
  const reply = await neighbour.useSatchelStore(call);
  if (reply.error) throw new SatchelError(reply.error.code, reply.error.message);
  if (call.method !== "create") return reply.value;
  // The sink's functions are stubs, which hold the other object until they are disposed of.
  const sink = reply.value as Sink;
  const last = async (step: () => unknown) => {
    await step();
    reply[Symbol.dispose]();
  };
  return {
    write: (bytes) => sink.write(bytes),
    finish: () => last(sink.finish),
    abort: () => last(sink.abort),
  } satisfies Sink;
}

/** The other end of `withNeighbours`. */
export async function serveStoreCall(
  stores: Stores,
  wake: (at: number) => Promise<void>,
  { store, method, values }: StoreCall,
): Promise<Reply> {
  try {
    const dueAt = method === "append" ? (values[2] as LogChange).dueAt : undefined;
    if (dueAt !== undefined) await wake(dueAt);
    return { value: await (stores[store] as unknown as Methods)[method]?.(...values) };
  } catch (thrown) {
    const { code, message } = toSatchelError(thrown, "storage");
    return { error: { code, message } };
  }
}
