// The example's Agent with a schedule of its own, and with ways for a test to look inside.
import { Agent, getAgentByName, routeAgentRequest } from "agents";
import { runtimeStats } from "satchel-wasm";
import { withSatchel } from "satchel-wasm/agents";
import { Chat as Example } from "../../../examples/chat/server/chat.js";

export { Assistant } from "./assistant.js";

interface Env {
  Chat: DurableObjectNamespace<Chat>;
  BLOBS: R2Bucket;
}

export class Chat extends Example {
  async remind() {
    await this.ctx.storage.put("reminded", true);
  }

  override async onRequest(request: Request) {
    const action = new URL(request.url).pathname.split("/").at(-1);
    if (action === "remind") await this.schedule(1, "remind");
    if (action === "erase") await this.erase();
    return Response.json({
      reminded: (await this.ctx.storage.get("reminded")) ?? false,
      schedules: (await this.listSchedules()).map(({ callback }) => callback),
      jobs: this.sql`SELECT id FROM cf_agents_jobs WHERE capability = 'satchel'`.length,
      storedBytes: this.#storedCells().reduce((sum, cell) => sum + cell.length, 0),
      keepsSecret: this.#storedCells().some((cell) => cell.includes("secret")),
    });
  }

  /** All that the Agent keeps outside Satchel's tables. */
  #storedCells() {
    const tables = this.sql<{ name: string }>`SELECT name FROM sqlite_master WHERE type = 'table'`;
    const asText = (cell: unknown) =>
      cell instanceof ArrayBuffer ? new TextDecoder().decode(cell) : `${cell}`;
    return tables
      .filter(({ name }) => !/^(satchel_|_cf_|__)/.test(name))
      .flatMap(({ name }) => [...this.ctx.storage.sql.exec(`SELECT * FROM "${name}"`).raw()].flat())
      .map(asText);
  }
}

/** Its model takes pictures and no PDF, and it has no OCR. */
export class Viewer extends Example {
  protected override satchelOptions() {
    const providers = { "openai-chat": { maxDocuments: 0 } };
    return { ...super.satchelOptions(), preprocessors: undefined, providers };
  }
}

/** No chat, and only for those with a key. */
export class Plain extends withSatchel(Agent<Env>) {
  protected satchelOptions() {
    const authorize = (request: Request) => request.headers.get("key") === "open";
    // The client's first try, in parts, would be logged.
    return { authorize, onError() {} };
  }
}

export default {
  async fetch(request, env) {
    const { pathname } = new URL(request.url);
    if (pathname === "/stats") return Response.json(runtimeStats());
    if (pathname === "/blobs") return Response.json((await env.BLOBS.list()).objects);
    const doomed = pathname.match(/^\/destroy\/(.+)/)?.[1];
    if (!doomed) return (await routeAgentRequest(request, env)) ?? Response.error();
    // An Agent that is destroyed may end before it has answered.
    await Promise.allSettled([(await getAgentByName(env.Chat, doomed)).destroy()]);
    return new Response();
  },
} satisfies ExportedHandler<Env>;
