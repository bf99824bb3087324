import type { Location } from "satchel-wasm";
import { scrollTo } from "./dom.ts";
import { Sheet } from "./sheet.ts";
import type { RemoteFile } from "./worker.ts";

/** The pages of a file. Only those near the view have a picture, drawn one at a time. */
export class PagesPane {
  readonly #pane: HTMLElement;
  readonly #remote: RemoteFile;
  readonly #sheets: Sheet[];
  readonly #undrawn = new Set<Sheet>();
  #isDrawing = false;
  #marked: Location | undefined;

  /** `onPick` hears of the block that was clicked on a page. */
  constructor(
    pane: HTMLElement,
    pageCount: number,
    remote: RemoteFile,
    onPick: (block: Location) => void,
  ) {
    this.#pane = pane;
    this.#remote = remote;
    this.#sheets = Array.from({ length: pageCount }, (_, index) => new Sheet(index + 1, pageCount));
    pane.hidden = pageCount === 0;
    pane.tabIndex = 0;

    const observer = new IntersectionObserver((entries) => this.#update(entries), {
      root: pane,
      rootMargin: "100% 0px",
    });
    for (const sheet of this.#sheets) {
      pane.append(sheet.element);
      observer.observe(sheet.element);
      sheet.paper.addEventListener("click", async (event) => {
        const point = sheet.pointOf(event);
        const block = point && (await remote.blockNear(sheet.number, ...point));
        if (block) onPick(block);
      });
    }
  }

  /** Shows the boxes of a place, or else its page. The pages of a member are not these. */
  async mark(place?: Location): Promise<void> {
    this.#marked = place;
    for (const box of this.#pane.querySelectorAll(".box")) box.remove();
    const sheet = place?.page && !place.file ? this.#sheets[place.page - 1] : undefined;
    if (!place || !sheet) return;

    const { top, bottom } = sheet.paper.getBoundingClientRect();
    const view = this.#pane.getBoundingClientRect();
    const isInView = bottom > view.top && top < view.bottom;
    if (!isInView || place.boxes.length === 0) scrollTo(this.#pane, sheet.bounds());

    for (const [index, box] of place.boxes.entries()) {
      const own = this.#sheets[box.page - 1];
      await own.draw(this.#remote);
      if (place !== this.#marked) return;
      const element = own.addBox(box);
      if (element && index === 0) scrollTo(this.#pane, element.getBoundingClientRect());
    }
  }

  #update(entries: IntersectionObserverEntry[]): void {
    for (const { target, isIntersecting } of entries) {
      const sheet = this.#sheets[Number((target as HTMLElement).dataset.page) - 1];
      if (isIntersecting) {
        this.#undrawn.add(sheet);
      } else {
        this.#undrawn.delete(sheet);
        sheet.erase();
      }
    }
    this.#drawAll();
  }

  /** A page that has left the view before its turn is never drawn. */
  async #drawAll(): Promise<void> {
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    for (const sheet of this.#undrawn) {
      this.#undrawn.delete(sheet);
      await sheet.draw(this.#remote);
      // The first page's shape is the best guess for those that are not drawn yet.
      if (sheet.number === 1) this.#pane.style.setProperty("--shape", String(sheet.shape));
    }
    this.#isDrawing = false;
  }
}
