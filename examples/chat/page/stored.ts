// State that outlives a reload, and that all tabs of a chat share.
import { useCallback, useMemo, useSyncExternalStore } from "react";

function subscribe(onChange: () => void) {
  addEventListener("storage", onChange);
  return () => removeEventListener("storage", onChange);
}

/** Like `useState`, in `localStorage`. A key starts with the name of its chat. */
export function useStored<Value>(key: string, initial: Value) {
  const fallback = JSON.stringify(initial);
  const read = useCallback(() => localStorage.getItem(key) ?? fallback, [key, fallback]);
  const json = useSyncExternalStore(subscribe, read);
  const value = useMemo<Value>(() => JSON.parse(json), [json]);
  const update = useCallback(
    (change: (value: Value) => Value) => {
      localStorage.setItem(key, JSON.stringify(change(JSON.parse(read()))));
      // The browser tells only the other tabs.
      dispatchEvent(new Event("storage"));
    },
    [key, read],
  );
  return [value, update] as const;
}

/** Erases all that the browser keeps of the chat of that name. */
export function forgetStored(name: string): void {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(`${name}/`)) localStorage.removeItem(key);
  }
}
