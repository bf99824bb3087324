import type { ToolInputs } from "../../generated/tools.js";
import type { Caller } from "../engine.js";
import { type CallOptions, toProperties } from "../options.js";
import { defined } from "../outcome.js";
import { text } from "./arguments.js";
import { collect, jsonText, lendSink } from "./json.js";
import type { MakingOptions } from "./making.js";
import type { FormatOptions, ModelOptions } from "./model.js";

export type { ToolInputs };

/** Which tools a host offers. Unless it says, all. */
export interface ToolChoice {
  tools?: (keyof ToolInputs)[];
}

/** A tool, as a model is told of it. */
export interface ToolDefinition {
  name: string;
  description: string;
  /** A JSON Schema. */
  inputSchema: { type: "object"; [keyword: string]: unknown };
}

/** How a tool answers. The format decides the shape of `content`. */
export interface ToolOptions extends FormatOptions, MakingOptions, ToolChoice {
  /** What stands before `/sessions/` in a link. */
  baseUrl?: string;
}

/** How the tools answer over MCP. */
export type McpOptions = Pick<ToolOptions, "baseUrl" | "limits" | "paper" | "tools">;

/** A tool, as MCP lists it. */
export interface McpTool extends ToolDefinition {
  annotations: { readOnlyHint: boolean; destructiveHint: boolean; openWorldHint: boolean };
}

/** A snapshot that `send_file` took. It is an upload, and never pending. */
export interface SentFile {
  uploadId: string;
  name: string;
  mimeType: string;
  size: number;
  /** On the download route. */
  url: string;
}

/** A tool's answer. */
export interface ToolResult {
  /** Bounded, and says how to get more. */
  text: string;
  /** The text, then any reference, which `forModel` resolves. Safe to log. */
  content: unknown[];
  /** Whether the model asked for something that cannot be done. The text says why. */
  isError: boolean;
  sent?: SentFile;
}

/** A tool's answer over MCP. */
export interface McpResult {
  content: unknown[];
  isError: boolean;
}

/** The agent's tools. `ToolInputs` has their names and inputs. */
export class Tools {
  readonly #caller: Caller;
  readonly #sessionId: string;

  /** @internal */
  constructor(caller: Caller, sessionId: string) {
    this.#caller = caller;
    this.#sessionId = sessionId;
  }

  /** The same for every session. */
  definitions(): Promise<ToolDefinition[]> {
    return this.definitionsFor({});
  }

  /** Those that are of use to the model that `options` choose. */
  async definitionsFor(options: ModelOptions & ToolChoice): Promise<ToolDefinition[]> {
    const definitions = await this.#caller.call("quick", {}, ({ models }) =>
      models.usableTools(toProperties(options)),
    );
    return definitions.map((definition) => ({
      ...definition,
      inputSchema: JSON.parse(definition.inputSchema),
    }));
  }

  /** `input` is an object or its JSON. `send_file` answers with a link; in a `Turn`, with a directive. */
  async call(name: string, input: unknown, options: ToolOptions = {}): Promise<ToolResult> {
    return (await callTool(this.#caller, this.#sessionId, name, input, options)).result;
  }

  /** The result of MCP's `tools/list`. */
  async listForMcp(options: McpOptions = {}): Promise<{ tools: McpTool[] }> {
    return JSON.parse(
      await this.#caller.call("quick", {}, ({ mcp }) => mcp.listTools(toProperties(options))),
    );
  }

  /** Runs a tool, and returns the result of MCP's `tools/call`, with its pictures. */
  async callForMcp(
    name: string,
    input: unknown,
    options: McpOptions & CallOptions = {},
  ): Promise<McpResult> {
    const tool = text(name, "A tool's name");
    const json = jsonText(input ?? {});
    const { json: result } = await collect<McpResult>((output) =>
      this.#caller.call("model", options, ({ mcp }, call) =>
        mcp.callTool(this.#sessionId, tool, json, toProperties(options), lendSink(call, output)),
      ),
    );
    return result;
  }
}

/** @internal */
export async function callTool(
  caller: Caller,
  sessionId: string,
  name: string,
  input: unknown,
  options: ToolOptions & { delivery?: "directive"; directive?: string },
): Promise<{ result: ToolResult; directive: string | undefined }> {
  const tool = text(name, "A tool's name");
  const json = jsonText(input ?? {});
  const { directive, content, sent, ...answer } = await caller.call("model", options, ({ tools }) =>
    tools.call(sessionId, tool, json, toProperties(options)),
  );
  const result = defined({
    ...answer,
    content: JSON.parse(content),
    sent: sent && { ...sent, size: Number(sent.size) },
  });
  return { result, directive };
}
