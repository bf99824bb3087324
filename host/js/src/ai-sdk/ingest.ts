import type { UIMessage } from "ai";
import type { Session } from "../session/session.js";

/** How the files that `ingest` stores are converted. */
export type IngestOptions = NonNullable<Parameters<Session["ingest"]>[1]>;

export const hasFiles = (message: UIMessage) => message.parts.some(({ type }) => type === "file");

/**
 * Copies UI messages with each `data:` file stored as an upload and referred to as `satchel:ID`.
 * Save what it returns. A file that comes again is stored once.
 */
export async function ingest<Message extends UIMessage>(
  session: Session,
  messages: readonly Message[],
  options: IngestOptions = {},
): Promise<Message[]> {
  const ingested: Message[] = [];
  // One at a time, so that a history's files are never all in memory twice.
  for (const message of messages) {
    if (hasFiles(message)) {
      const { id, parts } = message;
      const { messages: stored } = await session.ingest({ id, parts }, options);
      ingested.push({ ...message, parts: stored.parts });
    } else {
      ingested.push(message);
    }
  }
  return ingested;
}
