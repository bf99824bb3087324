// Takes files from the file chooser, or from a drop anywhere on the page.
import { find } from "./dom";

export const picker = find<HTMLInputElement>("#drop input");

const zone = find("#drop");
const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");

export function onFiles(take: (files: File[]) => void): void {
  picker.onchange = () => {
    take([...(picker.files ?? [])]);
    // Or choosing the same file again would be no change.
    picker.value = "";
  };
  document.ondragover = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.add("over");
  };
  document.ondragleave = () => zone.classList.remove("over");
  document.ondrop = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.remove("over");
    take([...(event.dataTransfer?.files ?? [])]);
  };
}
