// Helpers for the DOM. Strings become text, never HTML.

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function find<Found extends HTMLElement>(
  selector: string,
  root: ParentNode = document,
): Found {
  const found = root.querySelector<Found>(selector);
  if (!found) throw new Error(`index.html has no ${selector}.`);
  return found;
}

/** A new copy of what the `<template>` with this id holds. */
export function fromTemplate(id: string): HTMLElement {
  const { content } = find<HTMLTemplateElement>(`#${id}`);
  return document.importNode(find("*", content), true);
}

export function button(label: string, onclick: () => void): HTMLButtonElement {
  return element("button", { type: "button", onclick }, label);
}

/** A link that leaves the page open, since files may be on their way. */
export function link(href: string, ...children: (Node | string)[]): HTMLAnchorElement {
  return element("a", { href, target: "_blank", rel: "noreferrer" }, ...children);
}

/** What went wrong, and the buttons that lead on. */
export function errorBox(message: string, ...actions: Node[]): HTMLElement {
  return element("div", { className: "error" }, element("p", {}, message), ...actions);
}
