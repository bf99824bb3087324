// Asks before a file is removed.
import { find } from "./dom";

const dialog = find<HTMLDialogElement>("#confirm");

// The second click of a double click lands on whatever the first has put under the pointer.
dialog.addEventListener("click", (event) => {
  if (event.detail > 1) event.preventDefault();
});

export function confirmRemoval(filename: string): Promise<boolean> {
  find(".filename", dialog).textContent = filename;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "remove");
  });
}
