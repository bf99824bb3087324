import type { Part } from "../worker/parts.ts";
import { create, scrollTo, setPicture } from "./dom.ts";
import { findWords } from "./find-words.ts";
import { LazyText } from "./lazy-text.ts";
import { sanitize } from "./sanitize.ts";
import type { RemoteFile } from "./worker.ts";

const offsetOf = (element: HTMLElement) => Number(element.dataset.at);

/** The rendered Markdown, with its pictures, its notes and one marked block. */
export class MarkdownPane {
  readonly #pane: HTMLElement;
  readonly #remote: RemoteFile;
  readonly #text: LazyText;
  readonly #loading = new Set<Promise<void>>();
  /** Counts the marks, so that a slow one does not undo a later one. */
  #marks = 0;

  constructor(pane: HTMLElement, parts: Part[], remote: RemoteFile) {
    this.#pane = pane;
    this.#remote = remote;
    this.#text = new LazyText(pane, parts, (part) => this.#render(part));
  }

  /** With no element, only removes the mark. */
  mark(element?: HTMLElement): void {
    this.#marks++;
    CSS.highlights.delete("match");
    this.#pane.querySelector("[aria-current]")?.removeAttribute("aria-current");
    element?.setAttribute("aria-current", "true");
  }

  /** Marks the block or the row at an offset and scrolls to it, or to the `words` in it. */
  async reveal(offset: number, words?: string): Promise<HTMLElement | undefined> {
    const mark = ++this.#marks;
    const part = await this.#text.partAt(offset);
    const placed = [...part.querySelectorAll<HTMLElement>("[data-at]")];
    const last = placed.findLast((element) => offsetOf(element) <= offset);
    // A table starts where its first row does, and a list item where its paragraph does.
    const element = placed.find((other) => other.dataset.at === last?.dataset.at) ?? part;
    const before = await this.#remote.sourceOf({ start: offsetOf(element) || 0, end: offset });
    if (mark !== this.#marks) return undefined;

    this.mark(element);
    const linesBefore = element === part ? 0 : before.split("\n").length - 1;
    const range = words ? findWords(element, words, linesBefore) : undefined;
    if (range) CSS.highlights.set("match", new Highlight(range));
    const scroll = () => scrollTo(this.#pane, (range ?? element).getBoundingClientRect());
    scroll();
    // Pictures that come later push it down.
    Promise.all(this.#loading).then(() => mark === this.#marks && scroll());
    return element;
  }

  async #render(part: Part): Promise<Node> {
    const content = sanitize(await this.#remote.htmlOf(part));
    for (const image of content.querySelectorAll<HTMLImageElement>("img[data-path]")) {
      const loading = this.#loadPicture(image);
      this.#loading.add(loading);
      loading.then(() => this.#loading.delete(loading));
    }
    for (const reference of content.querySelectorAll("[data-kind=reference]")) {
      const label = reference.textContent ?? "";
      const button = create("button", { type: "button", ariaLabel: `Note ${label}` }, label);
      const offset = offsetOf(reference.closest<HTMLElement>("[data-at]") ?? button) || part.start;
      button.addEventListener("click", () => this.#goToNote(label, offset));
      reference.replaceChildren(button);
    }
    return content;
  }

  async #loadPicture(image: HTMLImageElement): Promise<void> {
    const description = image.alt;
    image.alt ||= "A picture without a description";
    try {
      const blob = await this.#remote.picture(decodeURIComponent(image.dataset.path ?? ""));
      await setPicture(image, blob);
    } catch {
      const text = `A picture that cannot be shown${description ? `: ${description}` : "."}`;
      image.replaceWith(create("span", { className: "missing" }, text));
    }
  }

  async #goToNote(label: string, after: number): Promise<void> {
    const note = await this.#remote.note(label, after);
    const element = note && (await this.reveal(note.start));
    if (!element) return;
    element.tabIndex = -1;
    element.focus();
  }
}
