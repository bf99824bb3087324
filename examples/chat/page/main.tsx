import { useAgentChat } from "@cloudflare/ai-chat/react";
import { useAgent } from "agents/react";
import { Suspense, type SyntheticEvent, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { useAttachments } from "./attachments.js";
import { Message } from "./message.js";
import { AttachmentTile } from "./tiles.js";

function Chat({ name }: { name: string }) {
  const url = `/agents/chat/${name}/sessions/this`;
  const agent = useAgent({ agent: "Chat", name });
  const { messages, sendMessage, clearHistory, status, error } = useAgentChat({ agent });
  const { attachments, attach, detach, take } = useAttachments(url);
  const [text, setText] = useState("");
  const picker = useRef<HTMLInputElement>(null);

  const isUploading = attachments.some(({ part, failed }) => !part && !failed);
  const isEmpty = !text.trim() && !attachments.some(({ part }) => part);
  const isAnswering = status === "submitted" || status === "streaming";

  function attachAll(event: SyntheticEvent, files: FileList | null) {
    if (!files?.length) return;
    event.preventDefault();
    for (const file of files) attach(file);
  }

  function send(event: SyntheticEvent) {
    event.preventDefault();
    const files = take();
    sendMessage(text.trim() ? { text, files } : { files });
    setText("");
  }

  async function erase() {
    take();
    clearHistory();
    await fetch(url, { method: "DELETE" });
  }

  return (
    <main
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => attachAll(event, event.dataTransfer.files)}
    >
      <header>
        <h1>Chat with files</h1>
        <button type="button" onClick={erase}>
          Erase chat
        </button>
      </header>
      {messages.map((message) => (
        <Message key={message.id} message={message} url={url} />
      ))}
      {error && <p role="alert">{error.message}</p>}
      <form onSubmit={send} onPaste={(event) => attachAll(event, event.clipboardData.files)}>
        <div className="row">
          {attachments.map((it) => (
            <AttachmentTile key={it.key} attachment={it} onRemove={() => detach(it)} />
          ))}
        </div>
        <div className="row">
          <input
            ref={picker}
            type="file"
            multiple
            hidden
            onChange={(event) => {
              attachAll(event, event.target.files);
              event.target.value = "";
            }}
          />
          <button type="button" onClick={() => picker.current?.click()}>
            Attach
          </button>
          <input
            type="text"
            aria-label="Message"
            placeholder="Write a message, or drop files"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
          <button type="submit" disabled={isEmpty || isUploading || isAnswering}>
            Send
          </button>
        </div>
      </form>
    </main>
  );
}

const { name } = await (await fetch("/whoami")).json();
createRoot(document.body).render(
  <Suspense>
    <Chat name={name} />
  </Suspense>,
);
