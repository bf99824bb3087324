import type { Part } from "../worker/parts.ts";
import { create } from "./dom.ts";

const LINE_PIXELS = 34;
/** Firefox lays out nothing taller than 17 million pixels. */
const MAX_PIXELS = 8_000_000;

/** A text of any length. Only the parts near the view are in the DOM; the rest are empty space. */
export class LazyText {
  readonly #parts: Part[];
  readonly #render: (part: Part) => Promise<Node>;
  readonly #slots: HTMLElement[];
  readonly #filled = new Map<HTMLElement, Promise<void>>();

  constructor(pane: HTMLElement, parts: Part[], render: (part: Part) => Promise<Node>) {
    this.#parts = parts;
    this.#render = render;
    this.#slots = parts.map(() => create("div", { className: "part" }));

    const lines = parts.reduce((sum, part) => sum + part.lines, 0);
    const linePixels = Math.min(LINE_PIXELS, MAX_PIXELS / lines);
    const observer = new IntersectionObserver((entries) => this.#update(entries), {
      root: pane,
      // Wide, so that a table which is scrolled sideways stays.
      rootMargin: "100% 100000px",
    });
    for (const [index, slot] of this.#slots.entries()) {
      slot.style.height = `${Math.ceil(parts[index].lines * linePixels)}px`;
      pane.append(slot);
      observer.observe(slot);
    }
    pane.tabIndex = 0;
  }

  /** The element of the part that holds an offset, once it has its text. */
  async partAt(offset: number): Promise<HTMLElement> {
    const slot = this.#slots[this.#parts.findLastIndex(({ start }) => start <= offset)];
    await this.#fill(slot);
    return slot;
  }

  #update(entries: IntersectionObserverEntry[]): void {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) this.#fill(target as HTMLElement);
      else this.#empty(target as HTMLElement);
    }
  }

  #fill(slot: HTMLElement): Promise<void> {
    const part = this.#parts[this.#slots.indexOf(slot)];
    const filling: Promise<void> =
      this.#filled.get(slot) ??
      this.#render(part).then((content) => {
        if (this.#filled.get(slot) !== filling) return;
        slot.replaceChildren(content);
        slot.style.height = "";
      });
    this.#filled.set(slot, filling);
    return filling;
  }

  #empty(slot: HTMLElement): void {
    if (!this.#filled.has(slot)) return;
    // In a hidden pane nothing has a height, and the reader's place would be lost.
    if (!slot.checkVisibility() || slot.contains(document.activeElement)) return;
    this.#filled.delete(slot);
    slot.style.height = `${slot.getBoundingClientRect().height}px`;
    slot.replaceChildren();
  }
}
