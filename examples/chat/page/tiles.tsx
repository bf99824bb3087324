import type { Attachment } from "./attachments.js";

const BROWSER_IMAGES = /^image\/(png|jpeg|gif|webp|avif)$/;

function Icon({ name }: { name: string }) {
  return <span className="icon">{name.match(/\.(\w{1,4})$/)?.[1]?.toUpperCase() ?? "FILE"}</span>;
}

/** A file in a message. */
export function FileTile({ name, type, href }: { name: string; type: string; href: string }) {
  return (
    <a className="tile" href={href} download={name}>
      {BROWSER_IMAGES.test(type) ? (
        <img className="icon" src={href} alt="" />
      ) : (
        <Icon name={name} />
      )}
      {name}
    </a>
  );
}

/** A file that is not yet in a message. */
export function AttachmentTile({
  attachment,
  onRemove,
}: {
  attachment: Attachment;
  onRemove(): void;
}) {
  const { name, status, progress, failed } = attachment;
  return (
    <div className="tile">
      <Icon name={name} />
      <div>
        {name}
        <small className="note" role={failed ? "alert" : "status"}>
          {status}
        </small>
        {progress && (
          <progress value={progress.total ? progress.done / progress.total : undefined} />
        )}
      </div>
      <button type="button" aria-label={`Remove ${name}`} onClick={onRemove}>
        ×
      </button>
    </div>
  );
}
