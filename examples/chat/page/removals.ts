import { useEffect } from "react";
import { type FilePart, remove } from "satchel-wasm/client";
import { useStored } from "./stored.js";

/** Removes uploads from the session at `url`, through any outage and after a reload too. */
export function useRemovals(name: string, url: string) {
  const [removals, update] = useStored<FilePart[]>(`${name}/removals`, []);

  useEffect(() => {
    const [part] = removals;
    if (!part) return;
    const stop = new AbortController();
    // If the server refuses, the file is gone or sent already, or it shows in the composer again.
    remove(part, { url, retries: Infinity, signal: stop.signal })
      .catch(() => {})
      .then(() => {
        if (!stop.signal.aborted) update((all) => all.filter((it) => it.url !== part.url));
      });
    return () => stop.abort();
  }, [removals, url, update]);

  return { removals, addRemoval: (part: FilePart) => update((all) => [...all, part]) };
}
