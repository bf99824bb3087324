import type { UIMessage } from "ai";
import type { Question } from "./protocol.js";

/** The message that a question is in the history. The page shows a waiting one so too. */
export function toMessage({ id, text, files }: Question): UIMessage {
  return { id, role: "user", parts: text ? [...files, { type: "text", text }] : files };
}

/** Whether a request's body is a question that is not empty, and whose files are uploads. */
export function isQuestion(body: unknown): body is Question {
  const { id, text, files } = Object(body);
  if (typeof id !== "string" || typeof text !== "string" || !Array.isArray(files)) return false;
  const isEmpty = text === "" && files.length === 0;
  return id !== "" && !isEmpty && files.every(isUpload);
}

function isUpload(part: unknown): boolean {
  const { type, url, mediaType, filename } = Object(part);
  const hasTexts = [url, mediaType, filename].every((field) => typeof field === "string");
  return type === "file" && hasTexts && url.startsWith("satchel:");
}
