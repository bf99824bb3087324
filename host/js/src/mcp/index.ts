// Satchel's tools on a server of the official MCP SDK, version 1 or 2.
import { z } from "zod";
import type { Session } from "../session/session.js";
import type { McpOptions } from "../session/tools.js";

export type { McpOptions };

/** The part of the MCP SDK's `McpServer`, version 1 or 2, that Satchel uses. */
export interface ToolServer {
  registerTool(name: string, config: never, callback: never): unknown;
}

/** Where each version of the SDK tells that a request was cancelled. */
interface RequestContext {
  signal?: AbortSignal;
  mcpReq?: { signal?: AbortSignal };
}

/** Adds the session's tools to those that the server has. Call it before `server.connect`. */
export async function registerSatchelTools(
  server: ToolServer,
  session: Session,
  options: McpOptions = {},
): Promise<void> {
  const { tools } = await session.tools.listForMcp(options);
  for (const { name, inputSchema, ...config } of tools) {
    // The model is shown the schema, but the tool judges its input, and more leniently.
    const anyInput = z.looseObject({}).meta(inputSchema);
    const call = (input: unknown, { signal, mcpReq }: RequestContext) =>
      session.tools.callForMcp(name, input, { ...options, signal: mcpReq?.signal ?? signal });
    server.registerTool(name, { ...config, inputSchema: anyInput } as never, call as never);
  }
}
