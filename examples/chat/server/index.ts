import { routeAgentRequest } from "agents";
import type { Env } from "./env.js";

export { Chat } from "./chat.js";

/** Each visitor's chat is named by the random id in a cookie. Put your own sign-in here. */
function chatOf(request: Request): string | undefined {
  return request.headers.get("cookie")?.match(/(?:^|; )chat=([\w-]+)/)?.[1];
}

function onlyItsOwner(request: Request, { name }: { name: string }) {
  return name === chatOf(request) ? undefined : new Response("Forbidden", { status: 403 });
}

export default {
  async fetch(request, env) {
    if (new URL(request.url).pathname === "/whoami") {
      const name = chatOf(request) ?? crypto.randomUUID();
      const cookie = `chat=${name}; Path=/; HttpOnly; SameSite=Strict; Max-Age=31536000`;
      return Response.json({ name }, { headers: { "set-cookie": cookie } });
    }
    const guards = { onBeforeConnect: onlyItsOwner, onBeforeRequest: onlyItsOwner };
    const response = await routeAgentRequest(request, env, guards);
    return response ?? new Response("Not found", { status: 404 });
  },
} satisfies ExportedHandler<Env>;
