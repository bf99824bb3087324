// An open file: puts its panes together, and links the Markdown to the pages.
import type { Location } from "satchel-wasm";
import { showAbout } from "./about.ts";
import { onBlockChosen } from "./block-picker.ts";
import { announce, create, find, fromTemplate } from "./dom.ts";
import { setUpExport } from "./export.ts";
import { LazyText } from "./lazy-text.ts";
import { MarkdownPane } from "./markdown-pane.ts";
import { setUpModel } from "./model.ts";
import type { Opened } from "./opening.ts";
import { PagesPane } from "./pages-pane.ts";
import { showScreen } from "./screens.ts";
import { setUpSearch } from "./search.ts";
import { setUpSql } from "./sql.ts";
import { setUpTabs } from "./tabs.ts";
import type { RemoteFile } from "./worker.ts";

export class Viewer {
  readonly name: string;
  readonly #root = fromTemplate("viewer");
  readonly #remote: RemoteFile;
  readonly #scrolled = new Map<Element, number>();

  constructor(opened: Opened, onUnlock: () => void) {
    const { file, remote, parts, pageCount } = opened;
    const root = this.#root;
    this.name = file.name;
    this.#remote = remote;

    showAbout(root, opened, onUnlock);
    setUpExport(root, file.name, remote);
    const selectTab = setUpTabs(root, {
      "source-tab": () =>
        new LazyText(find(".source", root), parts, async (part) => {
          // A part starts with the end of the line before it, and its element is a new line already.
          const source = await remote.sourceOf(part);
          return create("pre", {}, source.replace(/^\n/, ""));
        }),
      "sql-tab": () => setUpSql(find("#sql-panel", root), remote),
      "model-tab": () => setUpModel(find("#model-panel", root), remote),
    });

    const content = find("#markdown-panel .markdown", root);
    const markdown = new MarkdownPane(content, parts, remote);
    const pages = new PagesPane(find(".pages", root), pageCount, remote, (block) => {
      selectTab("markdown-tab");
      goTo(block);
    });

    function goTo(place: Location, words?: string): void {
      markdown.reveal(place.start, words);
      pages.mark(place);
    }

    setUpSearch(find("search form", root), remote, (hit, words) => {
      if (hit) return goTo(hit, words);
      markdown.mark();
      pages.mark();
    });

    if (opened.upload.mimeType !== "application/pdf") return;
    find("#hint", root).hidden = false;
    onBlockChosen(content, async (element) => {
      markdown.mark(element);
      const block = await remote.blockAt(Number(element.dataset.at));
      pages.mark(block);
      const isOnPage = block?.page && !block.file;
      announce(isOnPage ? `Marked on page ${block.page}.` : "This has no place on a page.");
    });
  }

  show(): void {
    showScreen(this.#root);
    for (const [pane, top] of this.#scrolled) pane.scrollTop = top;
  }

  /** An element that leaves the page forgets how far it was scrolled. */
  hide(): void {
    for (const pane of this.#root.querySelectorAll(".pages, .text")) {
      this.#scrolled.set(pane, pane.scrollTop);
    }
    this.#root.remove();
  }

  close(): void {
    this.#remote.close();
  }
}
