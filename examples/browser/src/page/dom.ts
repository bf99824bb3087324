export function find<T extends Element = HTMLElement>(
  selector: string,
  root: ParentNode = document,
): T {
  const found = root.querySelector<T>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

/** A string among the children stays text. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function fromTemplate(id: string): HTMLElement {
  const { content } = find<HTMLTemplateElement>(`template#${id}`);
  return document.importNode(content, true).firstElementChild as HTMLElement;
}

/** Tells a screen reader. */
export function announce(text: string): void {
  find("#announcer").textContent = text;
}

/** Puts a line into one of the live regions below the header. With no `text`, empties that. */
export function showStrip(selector: string, text?: string): void {
  find(selector).replaceChildren(text ? create("p", { className: "strip" }, text) : "");
}

/** With no `error`, hides the element. */
export function showError(element: HTMLElement, error?: unknown): void {
  element.hidden = error === undefined;
  element.textContent = error instanceof Error ? error.message : String(error ?? "");
}

/** Resolves once the picture has its size. The blob goes when the element does. */
export async function setPicture(image: HTMLImageElement, blob: Blob): Promise<void> {
  const url = URL.createObjectURL(blob);
  image.src = url;
  await image.decode().finally(() => URL.revokeObjectURL(url));
}

/** Brings a rectangle of the screen into a pane's view, and scrolls nothing but that pane. */
export function scrollTo(pane: HTMLElement, target: DOMRect): void {
  const view = pane.getBoundingClientRect();
  // What touches the edge is easy to miss.
  const rim = view.height / 10;
  if (target.top < view.top + rim || target.bottom > view.bottom - rim) {
    const margin = Math.max(rim, (view.height - target.height) / 2);
    pane.scrollTop += target.top - view.top - margin;
  }
  if (target.left < view.left || target.left > view.right - view.width / 4) {
    pane.scrollLeft += target.left - view.left - view.width / 4;
  }
}
