import { DurableObject } from "cloudflare:workers";
import { noSuchRoute } from "../refusal.js";
import { targetOf } from "../routes.js";
import { createSatchel, type Satchel, type SatchelOptions } from "../satchel.js";
import { SESSION_ID } from "../stores/paths.js";
import type { Stores } from "../stores/types.js";
import {
  type SessionNamespace,
  type StoreCall,
  serveStoreCall,
  withNeighbours,
} from "./neighbours.js";
import { alarmWake, type CloudflareOptions, openStores } from "./stores.js";

/**
 * The options of `createSatchel` and `cloudflareStores`, without those that the object supplies
 * itself.
 */
export interface SessionObjectOptions
  extends Omit<SatchelOptions, keyof Stores | "wake">,
    Omit<CloudflareOptions, "storage"> {
  authorize: NonNullable<SatchelOptions["authorize"]>;
  /** The binding of this class. With it, a fork goes to the new session's own object. */
  namespace?: SessionNamespace;
}

/**
 * The base class for a Durable Object that holds one session. It answers the session's routes, and
 * converts its uploads from its alarm. Once the session is deleted it keeps no storage, unless your
 * subclass has stored something.
 */
export abstract class SessionObject<Env = unknown> extends DurableObject<Env> {
  #parts: { satchel: Satchel; stores: Stores } | undefined;

  /** Implement this to give the options. It is called once, before the first request or alarm. */
  protected abstract options(): SessionObjectOptions;

  /** The object's Satchel, for the methods of your subclass. */
  protected get satchel(): Satchel {
    return this.#open().satchel;
  }

  override fetch(request: Request): Promise<Response> {
    return this.satchel.fetch(request);
  }

  override alarm(): Promise<void> {
    return this.satchel.runDue();
  }

  /**
   * Is called by the object of a session that is being forked into this one. Do not call it
   * yourself.
   */
  useSatchelStore(call: StoreCall): Promise<unknown> {
    return serveStoreCall(this.#open().stores, alarmWake(this.ctx.storage), call);
  }

  #open() {
    if (!this.#parts) {
      const { storage, id } = this.ctx;
      const { namespace, ...options } = this.options();
      const { stores, database } = openStores({ ...options, storage });
      // Only `deleteAll` ends the billing: empty tables and dropped ones do not.
      database.onRemoved = () => {
        if (!database.holdsNothing()) return;
        const wiped = Promise.all([storage.deleteAlarm(), storage.deleteAll()]);
        wiped.catch(options.onError ?? console.error);
      };
      const reachable = namespace ? withNeighbours(stores, namespace, id) : stores;
      const satchel = createSatchel({ ...options, ...reachable, wake: alarmWake(storage) });
      this.#parts = { satchel, stores };
    }
    return this.#parts;
  }
}

/**
 * Hands a request for `/sessions/ID/...` to the Durable Object named `ID`. Call it from your
 * Worker's `fetch`.
 */
export async function routeToSession<Session extends Rpc.DurableObjectBranded | undefined>(
  request: Request,
  namespace: DurableObjectNamespace<Session>,
  { basePath = "" }: { basePath?: string } = {},
): Promise<Response> {
  const segment = targetOf(request, basePath)?.match(/^\/sessions\/([^/?]+)/)?.[1];
  if (segment === undefined) return noSuchRoute();
  // All malformed ids go to one object, which answers with the error and stores nothing.
  const name = decode(segment).match(SESSION_ID)?.[0] ?? "malformed id";
  return namespace.get(namespace.idFromName(name)).fetch(request);
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
