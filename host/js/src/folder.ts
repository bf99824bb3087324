import { encode } from "./bytes.js";
import { throwAsStorage } from "./errors.js";
import type { Scope } from "./scope.js";
import { type FileInput, UploadSource } from "./source.js";
import { copyTo } from "./stores/sinks.js";
import type { Entry } from "./stores/types.js";

/**
 * A folder of files. Paths are relative and use `/`, and one that would leave the folder is
 * refused.
 */
export interface Folder {
  /** Opens a file. It fails as `not-found` unless the path names one. */
  open(path: string): Promise<UploadSource>;
  /** Creates or replaces a file, and returns its size. The file appears whole or not at all. */
  write(path: string, data: string | FileInput | ReadableStream<Uint8Array>): Promise<number>;
  /** Lists the files and folders directly inside `path`, sorted by name. */
  list(path?: string): Promise<Entry[]>;
  /** Removes a file or a whole tree. A missing path is no error. */
  remove(path: string): Promise<void>;
}

export function folderOf(scope: Scope): Folder {
  return {
    open: (path) => withStorageErrors(async () => UploadSource.from(await scope.open(path))),
    write: (path, data) =>
      withStorageErrors(() => write(scope, path, typeof data === "string" ? encode(data) : data)),
    list: (path = "") => withStorageErrors(async () => scope.list(path)),
    remove: (path) => withStorageErrors(async () => scope.remove(path)),
  };
}

export function streamOf(data: FileInput | ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  return data instanceof ReadableStream ? data : UploadSource.from(data).stream();
}

async function write(scope: Scope, path: string, data: FileInput | ReadableStream<Uint8Array>) {
  const sink = await scope.create(path);
  try {
    const size = await copyTo(sink, streamOf(data));
    await sink.finish();
    return size;
  } finally {
    await sink.abort();
  }
}

function withStorageErrors<T>(work: () => Promise<T>): Promise<T> {
  return work().catch(throwAsStorage);
}
