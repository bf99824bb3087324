import { useState } from "react";
import { type FilePart, type Progress, processed, remove, upload } from "satchel-wasm/client";

/** A file on its way into the next message. */
export interface Attachment {
  key: number;
  name: string;
  status: string;
  failed?: boolean;
  progress?: Progress;
  /** Set once the server has the file. The message can then go, even if processing goes on. */
  part?: FilePart;
  stop: AbortController;
}

let nextKey = 0;

/** Uploads files to the session at `url` as soon as they are attached. */
export function useAttachments(url: string) {
  const [attachments, setAttachments] = useState<Attachment[]>([]);

  async function attach(file: File) {
    const [key, stop] = [nextKey++, new AbortController()];
    const update = (change: Partial<Attachment>) =>
      setAttachments((all) => all.map((it) => (it.key === key ? { ...it, ...change } : it)));
    const options = {
      url,
      signal: stop.signal,
      onProgress: (progress: Progress) => update({ progress }),
    };
    const end = (status: string, failed: boolean) =>
      update({ status, failed, progress: undefined });
    setAttachments((all) => [...all, { key, name: file.name, status: "Uploading", stop }]);
    try {
      const part = await upload(file, options);
      update({ part, status: "Reading" });
      const { error, warnings } = await processed(part, options);
      end(error?.message ?? warnings[0]?.message ?? "Ready", error !== undefined);
    } catch (error) {
      end((error as Error).message, true);
    }
  }

  function detach({ key, part, stop }: Attachment) {
    stop.abort();
    setAttachments((all) => all.filter((it) => it.key !== key));
    if (part) remove(part, { url }).catch(console.warn);
  }

  /** Empties the list, and returns the parts for a message. */
  function take(): FilePart[] {
    for (const { stop } of attachments) stop.abort();
    setAttachments([]);
    return attachments.flatMap(({ part }) => part ?? []);
  }

  return { attachments, attach, detach, take };
}
