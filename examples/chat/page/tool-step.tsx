import { type DynamicToolUIPart, getToolName, type ToolUIPart } from "ai";
import type { SatchelTools, ToolOutput } from "satchel-wasm/ai-sdk";
import { FileLink } from "./file-link.js";

type Words = [doing: string, done: string, toDo: string];

const WORDS: Record<keyof SatchelTools, Words> = {
  list_uploads: ["Listing", "Listed", "list"],
  read_upload: ["Reading", "Read", "read"],
  search_upload: ["Searching", "Searched", "search"],
  query_upload: ["Calculating with", "Calculated with", "calculate with"],
  compare_uploads: ["Comparing", "Compared", "compare"],
  view_pages: ["Looking at", "Looked at", "look at"],
  place_upload: ["Copying", "Copied", "copy"],
  create_document: ["Writing", "Wrote", "write"],
  edit_pdf: ["Preparing", "Prepared", "prepare"],
  send_file: ["Sending", "Sent", "send"],
};

/** An upload's id means nothing to the person. A file's name has an ending. */
const FILE_NAME = /[^/]+\.\w+$/;

/** What a tool works on. The input is the model's, and may be anything. */
function objectOf(tool: string, input: unknown): string {
  const { upload, path, query } = Object(input);
  const named = [upload, path].map((it) => typeof it === "string" && it.match(FILE_NAME)?.[0]);
  if (tool === "create_document") return named[1] || "a document";
  if (tool === "edit_pdf") return named[1] || "a PDF";
  if (tool === "query_upload") return named[0] || "your tables";
  if (tool === "compare_uploads") return "two files";
  const file = named[0] || named[1] || (upload || path ? "a file" : "your files");
  return typeof query === "string" ? `${file} for “${query}”` : file;
}

/** Says in plain words what the assistant does with a tool, or shows the file that it sent. */
export function ToolStep({
  part,
  isLive,
}: {
  part: ToolUIPart | DynamicToolUIPart;
  isLive: boolean;
}) {
  const output = part.output as ToolOutput | undefined;
  const sent = output?.sent;
  if (sent) return <FileLink name={sent.name} type={sent.mimeType} href={sent.url} />;

  const tool = getToolName(part);
  const isKnown = Object.hasOwn(WORDS, tool);
  const [doing, done, toDo] = isKnown
    ? WORDS[tool as keyof SatchelTools]
    : ["Using", "Used", "use"];
  const object = isKnown ? objectOf(tool, part.input) : "a tool";
  if (part.state === "output-error" || output?.isError) {
    return (
      <details className="step failed">
        <summary>{`Could not ${toDo} ${object}. If the answer lacks something, ask again.`}</summary>
        <p>
          {output?.text ?? "The tool was asked in a way that it does not know, or had a fault."}
        </p>
      </details>
    );
  }
  if (output) return <p className="step done">{`${done} ${object}`}</p>;
  return (
    <p className="step">{isLive ? `${doing} ${object}…` : `Did not get to ${toDo} ${object}`}</p>
  );
}
