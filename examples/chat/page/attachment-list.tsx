import { type SyntheticEvent, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Attachment } from "./attachment.js";
import { Confirm } from "./confirm.js";
import { Badge } from "./file-link.js";
import { Icon } from "./icon.js";

interface Props {
  attachments: Attachment[];
  onDetach(attachment: Attachment): void;
  /** Moves the focus on, when the control that had it goes away. */
  onDone(): void;
}

const STAGES = {
  uploading: "Uploading…",
  reading: "Reading…",
  locked: "Locked",
  ready: "Ready",
  failed: "Failed",
};

/** The files that are not yet in a message. */
export function AttachmentList({ attachments, onDetach, onDone }: Props) {
  const [toRemove, setToRemove] = useState<Attachment>();

  function remove(attachment: Attachment) {
    // The page takes no focus while the dialog is open.
    flushSync(() => setToRemove(undefined));
    onDetach(attachment);
    onDone();
  }

  return (
    <>
      <ul className="attachments" aria-label="Attachments">
        {attachments.map((it) => (
          <Tile key={it.key} attachment={it} onRemove={() => setToRemove(it)} onDone={onDone} />
        ))}
      </ul>
      {toRemove && (
        <Confirm
          title="Remove this file?"
          action="Remove"
          onConfirm={() => remove(toRemove)}
          onCancel={() => setToRemove(undefined)}
        >
          <p>{toRemove.name} will be taken out of your message, and deleted from the server.</p>
        </Confirm>
      )}
    </>
  );
}

function Tile(props: { attachment: Attachment; onRemove(): void; onDone(): void }) {
  const { attachment, onRemove, onDone } = props;
  const { name, stage, notes, progress, isRetrying } = attachment;
  const isBusy = stage === "uploading" || stage === "reading";
  const share = progress?.total ? progress.done / progress.total : undefined;
  const tile = useRef<HTMLLIElement>(null);

  // A long list scrolls, and a tile that is new or needs the person must not be out of sight.
  useEffect(() => {
    if (stage !== "ready") tile.current?.scrollIntoView({ block: "nearest" });
  }, [stage]);

  function unlock(event: SyntheticEvent<HTMLFormElement>) {
    event.preventDefault();
    attachment.unlock(String(new FormData(event.currentTarget).get("password")));
    onDone();
  }

  return (
    <li ref={tile} className={`tile ${stage}`}>
      <Badge name={name} />
      <div className="about" role="status">
        <span className="name">{name}</span>
        <span className="note">{isRetrying ? "Waiting for the connection…" : STAGES[stage]}</span>
      </div>
      <button type="button" className="quiet" aria-label={`Remove ${name}`} onClick={onRemove}>
        <Icon name="close" />
      </button>
      {isBusy && <progress aria-label={name} value={share} />}
      {notes.length > 0 && (
        <p className={stage === "ready" ? "warning" : "error"} role="alert">
          {notes.join(" ")}
        </p>
      )}
      {stage === "locked" && (
        <form onSubmit={unlock}>
          <input
            type="password"
            name="password"
            required
            autoComplete="off"
            placeholder="Password"
            aria-label={`Password for ${name}`}
            // biome-ignore lint/a11y/noAutofocus: only to ask again, never while a message is typed.
            autoFocus={notes.length > 0}
          />
          <button type="submit">Unlock</button>
        </form>
      )}
    </li>
  );
}
