import { useAgentChat } from "@cloudflare/ai-chat/react";
import { useAgent } from "agents/react";
import { useEffect, useRef, useState } from "react";
import type { ChatState } from "../server/protocol.js";

/** A socket that the network has dropped can look open for many minutes. */
const HEARTBEAT_MS = 15_000;
const FIRST_RECONNECT_MS = 500;

/** The chat as the Agent has it, kept up to date through a WebSocket. */
export function useConnection(name: string) {
  const [status, setStatus] = useState<"connecting" | "online" | "offline">("connecting");
  const hasHeard = useRef(true);
  const agent = useAgent<ChatState>({
    agent: "Chat",
    name,
    minReconnectionDelay: FIRST_RECONNECT_MS,
    onMessage({ data }) {
      hasHeard.current = true;
      // The Agent sends the whole history to each new connection.
      if (data.startsWith('{"type":"cf_agent_chat_messages"')) setStatus("online");
    },
    onClose: () => setStatus("offline"),
  });
  const { messages } = useAgentChat({ agent, getInitialMessages: null });

  useEffect(() => {
    const reconnect = () => agent.reconnect();
    const heartbeat = setInterval(() => {
      if (agent.readyState !== agent.OPEN) return;
      if (!hasHeard.current) return reconnect();
      hasHeard.current = false;
      agent.send("ping");
    }, HEARTBEAT_MS);
    addEventListener("online", reconnect);
    addEventListener("offline", reconnect);
    return () => {
      clearInterval(heartbeat);
      removeEventListener("online", reconnect);
      removeEventListener("offline", reconnect);
    };
  }, [agent]);

  const { isAnswering = false, endings = {} } = agent.state ?? {};
  return { status, messages, isAnswering, endings };
}
