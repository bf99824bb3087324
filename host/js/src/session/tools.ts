import type { ToolInputs } from "../../generated/tools.js";
import type { Caller } from "../engine.js";
import { type CallOptions, toProperties } from "../options.js";
import { defined } from "../outcome.js";
import { text } from "./arguments.js";
import { collect, jsonText, lendSink } from "./json.js";
import type { MakingOptions } from "./making.js";
import type { FormatOptions, ModelOptions } from "./model.js";

export type { ToolInputs };

/** Chooses the tools that are offered to the model. */
export interface ToolChoice {
  /** Their names. All are offered unless this is given. */
  tools?: (keyof ToolInputs)[];
}

/** A tool, as it is described to a model. */
export interface ToolDefinition {
  name: string;
  description: string;
  /** A JSON Schema. */
  inputSchema: { type: "object"; [keyword: string]: unknown };
}

/**
 * The options of `Tools.call`. The provider or format decides the shape of the result's `content`.
 */
export interface ToolOptions extends FormatOptions, MakingOptions, ToolChoice {
  /** What stands before `/sessions/` in the link to a file that `send_file` has sent. */
  baseUrl?: string;
  /** Hides each upload that no message has used yet, such as a file that is attached but not sent. */
  usedOnly?: boolean;
}

/** The options for the tools when they are served over MCP. */
export type McpOptions = Pick<ToolOptions, "baseUrl" | "limits" | "paper" | "tools" | "usedOnly">;

/** A tool, as MCP lists it. */
export interface McpTool extends ToolDefinition {
  annotations: { readOnlyHint: boolean; destructiveHint: boolean; openWorldHint: boolean };
}

/**
 * A file that `send_file` gave to the person. It is a copy, kept as an upload that is never listed
 * as pending.
 */
export interface SentFile {
  uploadId: string;
  name: string;
  mimeType: string;
  size: number;
  /** Its link on the download route. */
  url: string;
}

/** A tool's answer. */
export interface ToolResult {
  /** The answer for the model. If it had to be cut, it says how to get the rest. */
  text: string;
  /**
   * The text and any reference to a file, as parts of a message. It holds no bytes, so it is safe
   * to log; `forModel` puts the file in.
   */
  content: unknown[];
  /** Whether the model asked for something that cannot be done. The text says why. */
  isError: boolean;
  /** The file that `send_file` has sent. */
  sent?: SentFile;
}

/** A tool's answer over MCP. */
export interface McpResult {
  content: unknown[];
  isError: boolean;
}

/**
 * `session.tools`: the [agent's tools](reference.md#tools). `ToolInputs` has their names and
 * inputs.
 */
export class Tools {
  readonly #caller: Caller;
  readonly #sessionId: string;

  /** @internal */
  constructor(caller: Caller, sessionId: string) {
    this.#caller = caller;
    this.#sessionId = sessionId;
  }

  /** Describes the tools, for your request to the model. They are the same for every session. */
  definitions(): Promise<ToolDefinition[]> {
    return this.definitionsFor({});
  }

  /** Describes only the tools that the given model can use. */
  async definitionsFor(options: ModelOptions & ToolChoice): Promise<ToolDefinition[]> {
    const definitions = await this.#caller.call("quick", {}, ({ models }) =>
      models.usableTools(toProperties(options)),
    );
    return definitions.map((definition) => ({
      ...definition,
      inputSchema: JSON.parse(definition.inputSchema),
    }));
  }

  /**
   * Runs a tool. `input` is an object or its JSON. A mistake of the model's is not thrown, but
   * returned with `isError`.
   */
  async call(name: string, input: unknown, options: ToolOptions = {}): Promise<ToolResult> {
    return (await callTool(this.#caller, this.#sessionId, name, input, options)).result;
  }

  /** Returns the result for MCP's `tools/list`. */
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
