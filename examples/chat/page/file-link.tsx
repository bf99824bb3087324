const BROWSER_IMAGES = /^image\/(png|jpeg|gif|webp|avif)$/;

/** The ending of a file's name, in place of a picture. */
export function Badge({ name }: { name: string }) {
  return (
    <span className="badge" aria-hidden="true">
      {name.match(/\.(\w{1,4})$/)?.[1]?.toUpperCase() ?? "FILE"}
    </span>
  );
}

/** A file in a message, to download. */
export function FileLink({ name, type, href }: { name: string; type: string; href: string }) {
  return (
    <a className="tile" href={href} download={name}>
      {BROWSER_IMAGES.test(type) ? (
        <img className="badge" src={href} alt="" />
      ) : (
        <Badge name={name} />
      )}
      <span className="about">
        <span className="name">{name}</span>
        <span className="note">Download</span>
      </span>
    </a>
  );
}
