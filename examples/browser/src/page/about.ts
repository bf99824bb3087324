// The file's name and facts, and what a reader should know of the result.
import type { Upload } from "satchel-wasm";
import { create, find } from "./dom.ts";
import { type Opened, wantsPassword } from "./opening.ts";
import { count, formatSize } from "./words.ts";

/** A model sees tags around tracked changes, where a person sees their look. */
const CHANGE_TAGS = "ins marks inserted text, and del deleted text";
const CHANGE_LOOKS = "inserted text is underlined, and deleted text struck out";

export function showAbout(root: HTMLElement, { file, upload }: Opened, onUnlock: () => void): void {
  find(".name", root).textContent = file.name;
  const unit = /presentation|powerpoint|keynote/.test(upload.mimeType) ? "slide" : "page";
  const facts = [upload.pages && count(upload.pages, unit), formatSize(upload.size)];
  find(".facts", root).textContent = facts.filter(Boolean).join(" · ");

  const warnings = warningsOf(upload);
  const box = find(".warnings", root);
  box.hidden = warnings.length === 0;
  const list = find("ul", box);
  list.tabIndex = 0;
  list.append(...warnings.map((warning) => create("li", {}, warning)));

  const unlock = find(".unlock", box);
  unlock.hidden = !upload.warnings.some(
    ({ code, message }) => code.startsWith("member-") && wantsPassword(message),
  );
  unlock.addEventListener("click", onUnlock);
}

function warningsOf({ capabilities, warnings }: Upload): string[] {
  const sentences = [
    capabilities.truncated && "Only a part of this file was read.",
    capabilities.assetOnly && "No text was taken from this file.",
    ...warnings.map(({ message }) => message.replace(CHANGE_TAGS, CHANGE_LOOKS)),
    capabilities.needsOcr && "Satchel can read scans with OCR, which this page leaves off.",
  ];
  return sentences.filter((sentence) => typeof sentence === "string");
}
