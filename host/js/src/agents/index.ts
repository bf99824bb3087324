import "../entry/workerd.js";
import type { Agent } from "agents";
import type { UIMessage } from "ai";
import { hasFiles, ingest } from "../ai-sdk/ingest.js";
import type { SessionObjectOptions } from "../cloudflare/object.js";
import { cloudflareStores } from "../cloudflare/stores.js";
import { createSatchel, type Satchel } from "../satchel.js";
import type { Session } from "../session/session.js";
import { DueWork } from "./due-work.js";

/** The options of `createSatchel` and `cloudflareStores`, less those that the Agent supplies. */
export type SatchelAgentOptions = Omit<SessionObjectOptions, "basePath">;

/** What `withSatchel` adds to an Agent. */
export declare abstract class SatchelAgent {
  /** Asked once, when the Agent first needs its files. */
  protected abstract satchelOptions(): SatchelAgentOptions;
  /** The Agent's one session. Its id is that of the Durable Object. */
  get files(): Session;
}

// biome-ignore lint/suspicious/noExplicitAny: TypeScript allows a mixin no other parameters.
type Class<Instance> = abstract new (...parameters: any[]) => Instance;

// biome-ignore lint/suspicious/noExplicitAny: any environment, state and props will do.
type AnyAgent = Agent<any, any, any>;

/** What an `AIChatAgent` has beyond an `Agent`. */
interface History {
  messages: UIMessage[];
  persistMessages(messages: UIMessage[], ...rest: unknown[]): Promise<void>;
}

/**
 * Gives an Agent a session in its own storage. The Agent answers Satchel's routes under its URL
 * and `/sessions/this`, runs uploads from its own job queue, and erases its blobs when it is
 * destroyed. An `AIChatAgent` also keeps files out of its stored history.
 */
export function withSatchel<Base extends Class<AnyAgent>>(base: Base): Base & Class<SatchelAgent> {
  abstract class WithSatchel extends base {
    #satchel: Satchel | undefined;
    #onError: (error: unknown) => void = console.error;
    readonly #work = new DueWork(async () => {
      try {
        await this.#open().runDue();
      } catch (error) {
        this.#onError(error);
      }
    });

    // biome-ignore lint/suspicious/noExplicitAny: as above.
    constructor(...parameters: any[]) {
      super(...parameters);
      this.lifecycle.use(this.#work).use({ onRequest: ({ request }) => this.#answer(request) });
    }

    protected abstract satchelOptions(): SatchelAgentOptions;

    get files(): Session {
      return this.#open().session(this.ctx.id.toString());
    }

    /** The storage that the Agent is about to wipe is all that lists its blobs. */
    override async destroy(): Promise<void> {
      await this.files.delete();
      await this.#open().close();
      await super.destroy();
    }

    #open(): Satchel {
      if (!this.#satchel) {
        const options = this.satchelOptions();
        this.#onError = options.onError ?? this.#onError;
        this.#satchel = createSatchel({
          ...options,
          ...cloudflareStores({ ...options, storage: this.ctx.storage }),
          // A sub-agent has no alarm, so it gets Satchel's timers.
          wake: this.parentPath.length > 0 ? undefined : (at) => this.#work.wake(at),
        });
      }
      return this.#satchel;
    }

    #answer(request: Request): Promise<Response> | undefined {
      const id = this.ctx.id.toString();
      const url = new URL(request.url);
      const route = url.pathname.match(`/sessions/(?:this|${id})(/.*)?$`);
      if (!route) return undefined;
      url.pathname = `/sessions/${id}${route[1] ?? ""}`;
      return this.#open().fetch(new Request(url, request));
    }
  }
  if ("persistMessages" in base.prototype)
    ingestBeforeSaving(WithSatchel.prototype, base.prototype);
  return WithSatchel as unknown as Base & Class<SatchelAgent>;
}

function ingestBeforeSaving(prototype: object, inherited: History): void {
  async function persistMessages(
    this: History & { files: Session },
    messages: UIMessage[],
    ...rest: unknown[]
  ) {
    // Most calls only add an answer. They must not yield, or they could undo a write in between.
    const saved = new Set(this.messages);
    const bringsFiles = messages.some((message) => !saved.has(message) && hasFiles(message));
    const ingested = bringsFiles ? await ingest(this.files, messages) : messages;
    return inherited.persistMessages.call(this, ingested, ...rest);
  }
  Object.assign(prototype, { persistMessages });
}
