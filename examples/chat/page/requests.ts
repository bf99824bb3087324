// The Worker's own routes.
import { get } from "satchel-wasm/client";
import type { Question } from "../server/protocol.js";

/** A request into a dead connection would otherwise never end. */
const TIMEOUT_MS = 60_000;

/** The name of the visitor's chat. It waits out any outage. */
export async function whoami(onOutage: () => void): Promise<string> {
  const onRetrying = (isRetrying: boolean) => isRetrying && onOutage();
  const answer = await get("whoami", { url: location.origin, retries: Infinity, onRetrying });
  return JSON.parse(await answer.text()).name;
}

/** `later` means that the same request may work then. */
export type Outcome = "done" | "later" | "refused";

/** Asks the chat of that name to do something. See `server/actions.ts`. */
export async function act(
  name: string,
  action: "ask" | "retry" | "stop" | "erase",
  question?: Question,
): Promise<Outcome> {
  const response = await fetch(`/chats/${name}/${action}`, {
    method: "POST",
    body: JSON.stringify(question),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => undefined);
  if (!response) return "later";
  // A proxy or a sign-in page may answer 200 in the Worker's place.
  if (response.status === 204) return "done";
  return response.status >= 500 || [408, 409, 429].includes(response.status) ? "later" : "refused";
}
