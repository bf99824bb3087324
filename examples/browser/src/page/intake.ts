// The three ways in: choosing, dropping and pasting.
import { find } from "./dom.ts";

const input = find<HTMLInputElement>("#file");

export function chooseFile(): void {
  input.click();
}

export function onFiles(take: (files: File[]) => void): void {
  function offer(files: FileList | null | undefined, event: Event): void {
    if (!files?.length) return;
    event.preventDefault();
    take([...files]);
  }

  input.addEventListener("change", (event) => {
    offer(input.files, event);
    // Or choosing the same file again would be no change.
    input.value = "";
  });

  addEventListener("paste", (event) => offer(event.clipboardData?.files, event));

  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) document.body.classList.remove("dragging");
  });
  addEventListener("drop", (event) => {
    document.body.classList.remove("dragging");
    offer(event.dataTransfer?.files, event);
  });
}
