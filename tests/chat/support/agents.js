// Agents in real workerd, and a client that talks to them as `useAgentChat` does.
import { on, once } from "node:events";
import WebSocket from "ws";
import { startWorkerd } from "../../js/support/workerd.js";

/** Runs a bundle whose model is the stand-in `provider`, until the test `t` ends. */
export async function startAgents(
  t,
  bundled,
  { provider, dialect = "anthropic", classes, settings, ...options },
) {
  const worker = await startWorkerd(bundled, {
    objects: Object.fromEntries(classes.map((name) => [name, name])),
    compatibilityFlags: ["nodejs_compat"],
    images: { binding: "IMAGES" },
    bindings: {
      MODEL_PROVIDER: dialect,
      MODEL_ID: dialect === "openai" ? "gpt-4.1" : "claude-sonnet-4-5",
      MODEL_BASE_URL: provider.url,
      MODEL_API_KEY: "none",
      MODEL_TIMEOUT_SECONDS: 300,
      ...settings,
    },
    ...options,
  });
  let closed;
  const close = () => (closed ??= worker.close());
  t.after(close);
  return { ...worker, close };
}

export const getJson = async (url) => (await fetch(url)).json();

/** Sends the whole history to the Agent at `url`, and returns the stored one after the answer. */
export async function turn(url, messages) {
  const socket = new WebSocket(url.replace("http", "ws"));
  const frames = on(socket, "message");
  await once(socket, "open");
  const id = crypto.randomUUID();
  const init = { method: "POST", body: JSON.stringify({ messages, trigger: "submit-message" }) };
  socket.send(JSON.stringify({ type: "cf_agent_use_chat_request", id, init }));
  try {
    for await (const [data] of frames) {
      const frame = JSON.parse(data);
      if (frame.id === id && frame.error) throw new Error(frame.body);
      if (frame.id === id && frame.done) return await getJson(`${url}/get-messages`);
    }
  } finally {
    socket.close();
  }
}
