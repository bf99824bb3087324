import type { PageBox } from "satchel-wasm";
import { create, setPicture } from "./dom.ts";
import { formatNumber } from "./words.ts";
import type { RemoteFile } from "./worker.ts";

/** Pixels along a page's longer side: sharp in half of a desktop screen. */
const EDGE = devicePixelRatio > 1 ? 2200 : 1400;

/** One page: its picture, its caption and the boxes on it. */
export class Sheet {
  readonly number: number;
  readonly paper = create("div", { className: "paper" });
  readonly element: HTMLElement;
  /** Width over height. It is that of A4 until the page has been drawn. */
  shape = Math.SQRT1_2;
  readonly #caption: HTMLElement;
  readonly #label: string;
  #image: HTMLImageElement | undefined;
  /** In points, which boxes are measured in. Only a drawn page of a PDF has it. */
  #size: { width: number; height: number } | undefined;
  #drawing: Promise<void> | undefined;

  constructor(number: number, total: number) {
    this.number = number;
    this.#label = `Page ${formatNumber(number)} of ${formatNumber(total)}`;
    this.#caption = create("figcaption", {}, this.#label);
    this.element = create("figure", {}, this.paper, this.#caption);
    this.element.dataset.page = String(number);
  }

  draw(remote: RemoteFile): Promise<void> {
    this.#drawing ??= this.#paint(remote);
    return this.#drawing;
  }

  erase(): void {
    this.#image?.remove();
    this.#image = this.#drawing = undefined;
  }

  bounds(): DOMRect {
    return this.element.getBoundingClientRect();
  }

  addBox({ left, top, right, bottom }: PageBox): HTMLElement | undefined {
    if (!this.#size) return;
    const { width, height } = this.#size;
    const box = create("div", { className: "box" });
    box.style.left = `${(100 * left) / width}%`;
    box.style.top = `${(100 * top) / height}%`;
    box.style.width = `${(100 * (right - left)) / width}%`;
    box.style.height = `${(100 * (bottom - top)) / height}%`;
    return this.paper.appendChild(box);
  }

  /** Where a click fell, in points. */
  pointOf({ offsetX, offsetY }: MouseEvent): [x: number, y: number] | undefined {
    if (!this.#size) return;
    const scale = this.#size.width / this.paper.clientWidth;
    return [offsetX * scale, offsetY * scale];
  }

  async #paint(remote: RemoteFile): Promise<void> {
    const image = create("img", { alt: `Page ${this.number}`, draggable: false });
    this.#image = image;
    try {
      const { blob, width, height, scale, warnings } = await remote.page(this.number, EDGE);
      if (scale) this.#size = { width: width / scale, height: height / scale };
      this.shape = width / height;
      this.paper.style.aspectRatio = String(this.shape);
      this.#remark("warning", warnings.map(({ message }) => message).join(" "));
      await setPicture(image, blob);
      if (this.#image === image) this.paper.prepend(image);
    } catch (error) {
      this.#remark("error", `This page could not be drawn. ${(error as Error).message}`);
    }
  }

  #remark(className: string, text: string): void {
    this.#caption.replaceChildren(this.#label, text && create("p", { className }, text));
  }
}
