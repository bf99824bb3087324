// The session's routes. Every request waits out a network fault, and a banner says so meanwhile.
import { type ClientOptions, get } from "satchel-wasm/client";
import { element, find } from "./dom";

const OUTAGE = "The server cannot be reached. Trying again; keep this page open.";

const banner = find("#connection");
let retried = 0;

function onRetrying(isRetrying: boolean): void {
  retried += isRetrying ? 1 : -1;
  if (retried === 0) banner.replaceChildren();
  else if (!banner.hasChildNodes()) banner.append(element("p", {}, OUTAGE));
}

/** Returns the options for every call of `satchel-wasm/client`. */
export async function connect(): Promise<ClientOptions> {
  const patience = { retries: Infinity, onRetrying };
  const answer = await get("session", { url: "/", ...patience });
  const { sessionId } = JSON.parse(await answer.text());
  return { url: `/sessions/${sessionId}`, ...patience };
}
