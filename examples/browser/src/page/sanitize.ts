// Nothing from a file may run, load from elsewhere, restyle the page or take one of its ids.
import DOMPurify from "dompurify";
import { create } from "./dom.ts";

const TAGS = `a b blockquote br code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img ins kbd
  li ol p pre s strong sub summary sup table tbody td tfoot th thead tr u ul`;
const ATTRIBUTES = "alt colspan data-at data-kind href rowspan src start";
const OUTSIDE = /^(https?|mailto|tel):/i;

/** A picture comes back without a source: its path is in `data-path`, or it has become a link. */
export function sanitize(html: string): DocumentFragment {
  const fragment = DOMPurify.sanitize(html, {
    ALLOWED_TAGS: TAGS.split(/\s+/),
    ALLOWED_ATTR: ATTRIBUTES.split(" "),
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
    // It belongs to a document that loads nothing, until it is put into the page.
    RETURN_DOM_FRAGMENT: true,
  }) as DocumentFragment;

  for (const image of fragment.querySelectorAll("img")) {
    const source = (image.getAttribute("src") ?? "").replace(/^\/\//, "https://");
    if (source.startsWith("data:image/")) continue;
    image.removeAttribute("src");
    if (!OUTSIDE.test(source)) image.dataset.path = source;
    else image.replaceWith(create("a", { href: source }, `Picture: ${image.alt || source}`));
  }

  for (const link of fragment.querySelectorAll("a")) {
    if (!OUTSIDE.test(link.getAttribute("href") ?? "")) link.removeAttribute("href");
    link.target = "_blank";
    link.rel = "noreferrer";
  }

  for (const block of fragment.children) block.setAttribute("dir", "auto");
  return fragment;
}
