// Turns a file's Markdown into elements. A Markdown file passes through Satchel as it is, with any
// HTML in it, so all of it is a stranger's.
import DOMPurify from "dompurify";
import MarkdownIt from "markdown-it";
import type { Artifacts } from "./artifacts";
import { element } from "./dom";
import { resolveTargets } from "./targets";

// Link definitions are off, since they would swallow a footnote such as `[^1]: Ibid.`
export const parser = new MarkdownIt({ html: true }).disable("reference");
// The style sheet keeps line ends, so the usual one after `<br>` would make two.
parser.renderer.rules.hardbreak = () => "<br>";

/** Nothing that runs, submits or styles, and no `id`, `name` or `class` that the page could mistake. */
const ALLOWED = {
  ALLOWED_TAGS: [
    ...["h1", "h2", "h3", "h4", "h5", "h6", "p", "blockquote", "pre", "hr", "br", "#comment"],
    ...["ul", "ol", "li", "dl", "dt", "dd", "table", "thead", "tbody", "tr", "th", "td"],
    ...["a", "img", "b", "strong", "i", "em", "code", "s", "del", "ins", "sub", "sup"],
  ],
  ALLOWED_ATTR: ["href", "src", "alt", "start", "colspan", "rowspan"],
  ALLOW_ARIA_ATTR: false,
  ALLOW_DATA_ATTR: false,
};

const PAGE_MARKER = /^ ((?:page|slide) \d+) $/;
/** The page's title, its list and the file's name stand above a file's own headings. */
const HEADINGS_ABOVE = 3;

export function renderMarkdown(markdown: string, artifacts: Artifacts): DocumentFragment {
  // The fragment loads nothing until it is put on the page. `FORCE_BODY` keeps a leading comment.
  const settings = { ...ALLOWED, FORCE_BODY: true, RETURN_DOM_FRAGMENT: true } as const;
  const fragment = DOMPurify.sanitize(parser.render(markdown), settings) ?? new DocumentFragment();
  resolveTargets(fragment, artifacts);
  for (const node of [...fragment.childNodes]) {
    const place = node.nodeType === Node.COMMENT_NODE && node.nodeValue?.match(PAGE_MARKER)?.[1];
    if (place) node.replaceWith(element("p", { className: "page-marker" }, place));
  }
  for (const heading of fragment.querySelectorAll("h1, h2, h3, h4, h5, h6"))
    heading.ariaLevel = String(Number(heading.tagName[1]) + HEADINGS_ABOVE);
  return fragment;
}
