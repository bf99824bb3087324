import { routeAgentRequest } from "agents";
import { act } from "./actions.js";
import type { Env } from "./env.js";
import { chatOf, whoami } from "./visitor.js";

export { Chat } from "./chat.js";

function onlyItsOwner(request: Request, { name }: { name: string }) {
  return name === chatOf(request) ? undefined : new Response("Forbidden", { status: 403 });
}

export default {
  async fetch(request, env) {
    const { pathname } = new URL(request.url);
    if (pathname === "/whoami") return whoami(request);
    // With the name in the path, a page elsewhere that gets the cookie sent along can do nothing.
    const [, name, action] = pathname.match(/^\/chats\/([\w-]+)\/(\w+)$/) ?? [];
    if (action && request.method === "POST")
      return onlyItsOwner(request, { name }) ?? act(action, request, env, name);
    const guards = { onBeforeConnect: onlyItsOwner, onBeforeRequest: onlyItsOwner };
    const response = await routeAgentRequest(request, env, guards);
    return response ?? new Response("Not found", { status: 404 });
  },
} satisfies ExportedHandler<Env>;
