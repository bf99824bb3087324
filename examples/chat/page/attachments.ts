import { useEffect, useReducer, useState } from "react";
import { type FilePart, list } from "satchel-wasm/client";
import { Attachment } from "./attachment.js";

interface Options {
  /** The session's. */
  url: string;
  isOnline: boolean;
  /** Uploads that are in a waiting message, or on their way out. */
  spokenFor: FilePart[];
  remove(part: FilePart): void;
}

/**
 * The files in the composer. The agent's tools reach every upload of the session, so each one that
 * no message has used is shown, be it from before a reload or from another tab.
 */
export function useAttachments({ url, isOnline, spokenFor, remove }: Options) {
  const [all] = useState(() => new Set<Attachment>());
  const [, redraw] = useReducer((count) => count + 1, 0);
  const hiddenUrls = spokenFor.map((part) => part.url).join(" ");

  useEffect(() => {
    if (!isOnline) return;
    const stop = new AbortController();
    async function sync() {
      const before = [...all].filter(({ part }) => part);
      const pending = await list({ url, pending: true, retries: Infinity, signal: stop.signal });
      const parts = pending.map(({ part }) => part).filter((it) => !hiddenUrls.includes(it.url));
      for (const known of before) {
        if (parts.some((part) => part.url === known.part?.url)) continue;
        known.close();
        all.delete(known);
      }
      for (const part of parts) {
        if ([...all].some((known) => known.part?.url === part.url)) continue;
        const found = new Attachment(part.filename, url, redraw);
        all.add(found);
        found.watch(part);
      }
      redraw();
    }
    const trySync = () => sync().catch((error) => stop.signal.aborted || console.warn(error));
    trySync();
    addEventListener("focus", trySync, { signal: stop.signal });
    return () => stop.abort();
  }, [all, url, isOnline, hiddenUrls]);

  useEffect(
    () => () => {
      for (const attachment of all) attachment.close();
    },
    [all],
  );

  async function attach(file: File) {
    const attachment = new Attachment(file.name, url, redraw);
    all.add(attachment);
    redraw();
    await attachment.upload(file);
    // The server may have listed the upload before it answered.
    const isTwin = (it: Attachment) => it.part && it.part.url === attachment.part?.url;
    for (const other of all) if (other !== attachment && isTwin(other)) all.delete(other);
    redraw();
  }

  function detach(attachment: Attachment) {
    all.delete(attachment);
    attachment.discard(remove);
    redraw();
  }

  const attachments = [...all].filter(({ part }) => !part || !hiddenUrls.includes(part.url));

  /** Takes the files that the server has out of the composer, for a message. */
  function take(): FilePart[] {
    const taken = attachments.filter(({ part }) => part);
    for (const attachment of taken) {
      attachment.close();
      all.delete(attachment);
    }
    return taken.flatMap(({ part }) => part ?? []);
  }

  return { attachments, attach, detach, take };
}
