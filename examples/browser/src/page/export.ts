// Copy and Save. Both take the whole Markdown, however little of it is on the screen.
import { announce, create, find, showError } from "./dom.ts";
import type { RemoteFile } from "./worker.ts";

/** Long enough to be read. */
const CONFIRMATION_MS = 2000;
/** A browser may ask where to save, and reads the file only afterwards. */
const DOWNLOAD_MS = 10 * 60_000;

export function setUpExport(root: HTMLElement, name: string, remote: RemoteFile): void {
  const copy = find(".copy", root);
  const error = find(".export-error", root);

  copy.addEventListener("click", async () => {
    showError(error);
    try {
      // Safari lets a page write only during the click, so it is given the promise.
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": remote.markdown() })]);
    } catch {
      return showError(error, "The browser did not let this page copy. Use Save instead.");
    }
    announce("Copied the Markdown.");
    copy.textContent = "Copied";
    setTimeout(() => copy.replaceChildren("Copy"), CONFIRMATION_MS);
  });

  find(".save", root).addEventListener("click", async () => {
    const href = URL.createObjectURL(
      new Blob([await remote.markdown()], { type: "text/markdown" }),
    );
    create("a", { href, download: `${name.replace(/(?<=.)\.[^.]*$/, "")}.md` }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  });
}
