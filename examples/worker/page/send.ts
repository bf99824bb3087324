// Sends files a few at a time.
import { type FilePart, type Progress, type UploadOptions, upload } from "satchel-wasm/client";
import { queue } from "./queue";

export interface Sending {
  part: Promise<FilePart>;
  /** The part, or nothing if the file was refused or stopped in time. */
  arrived: Promise<FilePart | undefined>;
}

/** Leaves some of a browser's six connections for the rest of the page. */
const sendInTurn = queue(3);

export function send(file: File, options: UploadOptions): Sending {
  const stop = new AbortController();
  let isAllSent = false;
  // After its last byte the server may have the file, and only its answer says what to remove.
  options.signal?.addEventListener("abort", () => isAllSent || stop.abort());
  const onProgress = (progress: Progress) => {
    isAllSent = progress.done === progress.total;
    options.onProgress?.(progress);
  };
  const part = sendInTurn(() => upload(file, { ...options, signal: stop.signal, onProgress }));
  const stopped = new Promise<undefined>((resolve) => {
    stop.signal.onabort = () => resolve(undefined);
  });
  return { part, arrived: Promise.race([part.catch(() => undefined), stopped]) };
}
