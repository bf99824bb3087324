import { isToolUIPart, type UIMessage } from "ai";
import { downloadUrl } from "satchel-wasm/client";
import { FileLink } from "./file-link.js";
import { Markdown } from "./markdown.js";
import { ToolStep } from "./tool-step.js";

interface Props {
  message: UIMessage;
  /** The session's. */
  url: string;
  /** Whether the assistant is still working on it. */
  isLive?: boolean;
  /** Given while it has yet to reach the Agent. */
  onTakeBack?(): void;
}

export function Message({ message, url, isLive = false, onTakeBack }: Props) {
  const isUser = message.role === "user";

  function show(part: UIMessage["parts"][number], key: number) {
    if (part.type === "text" && part.text)
      return isUser ? <p key={key}>{part.text}</p> : <Markdown key={key} text={part.text} />;
    if (part.type === "file") {
      const href = downloadUrl(part, { url });
      return (
        <FileLink key={key} name={part.filename ?? "file"} type={part.mediaType} href={href} />
      );
    }
    return isToolUIPart(part) ? <ToolStep key={key} part={part} isLive={isLive} /> : null;
  }

  // Parts have no ids, and are only appended, so each one's index is its key.
  const parts = message.parts.map(show);
  if (parts.every((part) => part === null)) return null;
  return (
    <article className={message.role}>
      <h2 className="unseen">{isUser ? "You" : "Assistant"}</h2>
      {parts}
      {onTakeBack && (
        <div className="waiting">
          <span className="note">Waiting to be sent</span>
          <button type="button" className="quiet" onClick={onTakeBack}>
            Take back
          </button>
        </div>
      )}
    </article>
  );
}
