import { getToolName, isToolUIPart, type UIMessage } from "ai";
import type { ToolOutput } from "satchel-wasm/ai-sdk";
import { downloadUrl } from "satchel-wasm/client";
import { FileTile } from "./tiles.js";

/** `url` is the session's. */
export function Message({ message, url }: { message: UIMessage; url: string }) {
  return (
    <article className={message.role}>
      {message.parts.map((part, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: parts have no ids, and are only appended.
        <Part key={index} part={part} url={url} />
      ))}
    </article>
  );
}

function Part({ part, url }: { part: UIMessage["parts"][number]; url: string }) {
  if (part.type === "text") return <p>{part.text}</p>;
  if (part.type === "file") {
    const href = downloadUrl(part, { url });
    return <FileTile name={part.filename ?? "file"} type={part.mediaType} href={href} />;
  }
  if (!isToolUIPart(part)) return null;
  const sent = (part.output as ToolOutput | undefined)?.sent;
  if (sent) return <FileTile name={sent.name} type={sent.mimeType} href={sent.url} />;
  return <p className="note">Used {getToolName(part)}</p>;
}
