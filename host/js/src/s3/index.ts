// The workspace and the blobs in any S3 store, laid out as `docs/servers.md` says.
import { concat } from "../bytes.js";
import { entryOf, foreignBlob, noSuchFile } from "../stores/paths.js";
import type { BlobStore, Owner, Sink, Workspace } from "../stores/types.js";
import { Bucket } from "./bucket.js";
import type { S3Options } from "./client.js";

export type { S3Options };

/**
 * Returns a workspace and a blob store in an S3 bucket, which any number of processes can share.
 * Use them with a shared journal, such as `postgresJournal`.
 */
export function s3Stores(options: S3Options): { workspace: Workspace; blobs: BlobStore } {
  const bucket = new Bucket(options);
  return { workspace: workspace(bucket), blobs: blobs(bucket) };
}

function workspace(bucket: Bucket): Workspace {
  const keyOf = (sessionId: string, path: string) =>
    bucket.key(`sessions/${sessionId}${path && `/${path}`}`);
  return {
    async open(sessionId, path) {
      return (
        (path && (await bucket.open(keyOf(sessionId, path)))) || Promise.reject(noSuchFile(path))
      );
    },
    create: (sessionId, path) => bucket.create(keyOf(sessionId, path)),
    async list(sessionId, path) {
      const prefix = `${keyOf(sessionId, path)}/`;
      const { files, folders } = await bucket.list(prefix, "/");
      const children = [...files, ...folders.map((key) => ({ key, size: 0 }))];
      // Some tools mark a folder with an object of its own name.
      return children
        .filter(({ key }) => key !== prefix)
        .map(({ key, size }) => entryOf(prefix, key, size));
    },
    async remove(sessionId, path) {
      const key = keyOf(sessionId, path);
      const { files } = await bucket.list(`${key}/`);
      await bucket.delete([...files.map((file) => file.key), key]);
    },
  };
}

/** Parts are those of S3, so joining them moves no bytes. */
function blobs(bucket: Bucket): BlobStore {
  function keyOf({ sessionId }: Owner, ref: string): string {
    const [first, ...rest] = ref.split("/");
    const isUnsafe = (name: string) => ["", ".", ".."].includes(name) || name.includes("\\");
    if (first === sessionId && rest.length > 0 && !rest.some(isUnsafe))
      return bucket.key(`blobs/${ref}`);
    throw foreignBlob(sessionId);
  }
  return {
    newRef: ({ sessionId }) => `${sessionId}/${crypto.randomUUID()}`,
    open: async (owner, ref) =>
      (await bucket.open(keyOf(owner, ref))) ?? Promise.reject(noSuchFile(ref)),
    create: (owner, ref) => bucket.create(keyOf(owner, ref)),
    release: (owner, refs) => bucket.delete(refs.map((ref) => keyOf(owner, ref))),
    beginParts: (owner, ref) => bucket.beginParts(keyOf(owner, ref)),
    // It is sent when it is whole, since it replaces an earlier one at once. `maxPartBytes` bounds it.
    createPart(owner, ref, token, number): Sink<string> {
      const upload = bucket.parts(keyOf(owner, ref), token);
      const pieces: Uint8Array[] = [];
      return {
        write: (bytes) => void pieces.push(bytes),
        finish: () => upload.put(number, concat(pieces.splice(0))),
        abort: () => void pieces.splice(0),
      };
    },
    async completeParts(owner, ref, token, receipts) {
      await bucket.parts(keyOf(owner, ref), token).complete(receipts);
    },
    abortParts: (owner, ref, token) => bucket.parts(keyOf(owner, ref), token).abort(),
  };
}
