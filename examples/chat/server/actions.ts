// What the page asks of its chat. Unlike a WebSocket message, a request tells whether it arrived.
import { getAgentByName } from "agents";
import type { Env } from "./env.js";
import { isQuestion } from "./question.js";

const status = (status: number) => new Response(null, { status });

/** Answers `POST /chats/NAME/ACTION`. Each action is safe to repeat. */
export async function act(action: string, request: Request, env: Env, name: string) {
  const chat = await getAgentByName(env.Chat, name);
  switch (action) {
    case "ask": {
      const question = await request.json().catch(() => undefined);
      if (!isQuestion(question)) return status(400);
      return status((await chat.ask(question)) ? 204 : 409);
    }
    case "retry":
      await chat.retryAnswer();
      return status(204);
    case "stop":
      await chat.stopAnswer();
      return status(204);
    case "erase":
      await chat.erase();
      return status(204);
    default:
      return status(404);
  }
}
