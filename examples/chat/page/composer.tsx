import { type ClipboardEvent, type KeyboardEvent, useEffect, useRef, useState } from "react";
import type { Attachment } from "./attachment.js";
import { AttachmentList } from "./attachment-list.js";
import { useDrop } from "./drop.js";
import { Icon } from "./icon.js";

interface Props {
  draft: string;
  fault: string;
  attachments: Attachment[];
  onDraft(text: string): void;
  onAttach(file: File): void;
  onDetach(attachment: Attachment): void;
  onSend(): void;
  /** Given while there is an answer to stop. */
  onStop?(): void;
}

export const focusComposer = () => document.getElementById("message")?.focus();

/** What a message must wait for, if anything. */
function obstacleIn(attachments: Attachment[]): string | undefined {
  const locked = attachments.find(({ stage }) => stage === "locked");
  if (locked) return `Unlock or remove ${locked.name} before you send.`;
  const uploading = attachments.find(({ stage }) => stage === "uploading");
  return uploading && `${uploading.name} is still uploading. Send once it is done, or remove it.`;
}

/** Where the next message is written, and its files are attached. */
export function Composer(props: Props) {
  const { draft, fault, attachments, onDraft, onAttach, onDetach, onSend, onStop } = props;
  const picker = useRef<HTMLInputElement>(null);
  const isDropping = useDrop(onAttach);
  const [wasHeldBack, setWasHeldBack] = useState(false);
  const obstacle = obstacleIn(attachments);
  const isEmpty = !draft.trim() && !attachments.some(({ part }) => part);
  const problem = (wasHeldBack && obstacle) || fault;
  if (wasHeldBack && !obstacle) setWasHeldBack(false);

  useEffect(focusComposer, []);

  function send() {
    if (obstacle) setWasHeldBack(true);
    else if (!isEmpty) onSend();
    focusComposer();
  }

  function onKeyDown(event: KeyboardEvent) {
    // In an input method, as for Japanese, Enter chooses a word.
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  }

  function onPaste(event: ClipboardEvent) {
    const { files, types } = event.clipboardData;
    // Cells or paragraphs from an office program come with a picture of themselves.
    const isRichText = types.includes("text/plain") && types.includes("text/html");
    if (files.length === 0 || isRichText) return;
    event.preventDefault();
    for (const file of files) onAttach(file);
  }

  return (
    <section className="compose" aria-label="New message">
      {problem && (
        <p className="error" role="alert">
          {problem}
        </p>
      )}
      <div className={isDropping ? "composer dropping" : "composer"}>
        <AttachmentList attachments={attachments} onDetach={onDetach} onDone={focusComposer} />
        <textarea
          id="message"
          rows={2}
          aria-label="Message"
          aria-describedby="keys"
          enterKeyHint="send"
          placeholder={isDropping ? "Drop to attach" : "Ask about your files"}
          value={draft}
          onChange={(event) => onDraft(event.target.value)}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        <div className="buttons">
          <input
            ref={picker}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              for (const file of target.files ?? []) onAttach(file);
              target.value = "";
            }}
          />
          <button type="button" className="quiet" onClick={() => picker.current?.click()}>
            <Icon name="attach" />
            Attach
          </button>
          <span id="keys" className="note">
            Enter sends. Shift+Enter starts a new line.
          </span>
          {onStop && (
            <button type="button" onClick={onStop}>
              Stop
            </button>
          )}
          <button type="button" className="primary" aria-disabled={isEmpty} onClick={send}>
            Send
          </button>
        </div>
      </div>
    </section>
  );
}
