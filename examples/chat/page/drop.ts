import { useEffect, useEffectEvent, useState } from "react";

/** Takes the files that are dropped anywhere on the page. Returns whether some hover over it. */
export function useDrop(onFile: (file: File) => void): boolean {
  const [isHovering, setIsHovering] = useState(false);
  const take = useEffectEvent(onFile);

  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    function onDragOver(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setIsHovering(true);
    }
    function onDrop(event: DragEvent) {
      setIsHovering(false);
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      for (const file of event.dataTransfer.files) take(file);
    }
    addEventListener("dragover", onDragOver, { signal });
    addEventListener("dragleave", () => setIsHovering(false), { signal });
    addEventListener("drop", onDrop, { signal });
    return () => stop.abort();
  }, []);

  return isHovering;
}
