import { jsonSchema, type Tool, type ToolResultPart, tool } from "ai";
import { defined } from "../outcome.js";
import type { Session } from "../session/session.js";
import type { McpOptions, SentFile, ToolDefinition, ToolInputs } from "../session/tools.js";

/** The options of `satchelTools`. */
export type ToolsOptions = McpOptions;

/** A tool's output, as the client sees it and the history keeps it. It holds no file's bytes. */
export interface ToolOutput {
  text: string;
  /** Set if the model asked for something that cannot be done. The text says why. */
  isError?: true;
  /** The reference with which `view_pages` shows the model a file. */
  shown?: { url: string; mediaType: string };
  /** What `send_file` gave the person to download. */
  sent?: SentFile;
}

/** Satchel's tools, by name. Those that are not offered are missing. */
export type SatchelTools = Record<keyof ToolInputs, Tool<Record<string, unknown>, ToolOutput>>;

/**
 * Returns Satchel's tools for `streamText`. Pass them to `convertToModelMessages` too, so that
 * viewed pages stay in view in later turns.
 */
export async function satchelTools(
  session: Session,
  options: ToolsOptions = {},
): Promise<SatchelTools> {
  const define = ({ name, description, inputSchema }: ToolDefinition) =>
    tool({
      description,
      inputSchema: jsonSchema<Record<string, unknown>>(inputSchema),
      async execute(input, { abortSignal: signal }): Promise<ToolOutput> {
        const call = { ...options, format: "ai-sdk" as const, signal };
        const { text, content, isError, sent } = await session.tools.call(name, input, call);
        const reference = content[1] as ToolOutput["shown"];
        const shown = reference && { url: reference.url, mediaType: reference.mediaType };
        return defined({ text, isError: isError || undefined, shown, sent });
      },
      toModelOutput: ({ output }) => toModelOutput(output),
    });
  const definitions = await session.tools.definitionsFor({ tools: options.tools });
  return Object.fromEntries(definitions.map((it) => [it.name, define(it)])) as SatchelTools;
}

function toModelOutput({ text, isError, shown }: ToolOutput): ToolResultPart["output"] {
  if (!shown) return { type: isError ? "error-text" : "text", value: text };
  const data = { type: "url" as const, url: new URL(shown.url) };
  return {
    type: "content",
    value: [
      { type: "text", text },
      { type: "file", mediaType: shown.mediaType, data },
    ],
  };
}
