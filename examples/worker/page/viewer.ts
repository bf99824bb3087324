// An opened card's content, in four views. Each is fetched when it is chosen.
import { type ClientOptions, type FilePart, get, processed, uploadIdOf } from "satchel-wasm/client";
import { announce } from "./announce";
import { Artifacts } from "./artifacts";
import { button, element, errorBox, find, fromTemplate, link } from "./dom";
import { renderMarkdown } from "./markdown";
import type { Piece } from "./pieces";
import { fillWithText } from "./reader";
import { reasonInWords, sizeInWords } from "./words";

type View = (pane: HTMLElement, artifacts: Artifacts) => void | Promise<void>;

export function viewer(part: FilePart, client: ClientOptions): HTMLElement {
  const root = fromTemplate("viewer");
  const views: Record<string, View> = {
    formatted: (pane, artifacts) =>
      showContent(pane, artifacts, ({ markdown }) => renderMarkdown(markdown, artifacts)),
    markdown: (pane, artifacts) =>
      showContent(pane, artifacts, ({ text }) => element("pre", {}, text)),
    block: async (pane) => {
      const block = await get(`attachments?uploadIds=${uploadIdOf(part)}`, client);
      pane.append(element("pre", {}, await block.text()));
    },
    files: showFiles,
  };
  let artifacts: Artifacts | undefined;

  async function show(tab: HTMLInputElement): Promise<void> {
    const ariaLabel = `${tab.parentElement?.textContent?.trim()}: ${part.filename}`;
    const pane = element("div", {
      className: `pane ${tab.value}`,
      role: "group",
      tabIndex: 0,
      ariaLabel,
    });
    const previous = find(".pane", root);
    const hadFocus = previous.contains(document.activeElement);
    previous.replaceWith(pane);
    if (hadFocus) pane.focus();
    try {
      artifacts ??= new Artifacts((await processed(part, client)).artifacts, part, client);
      offerDownload(find(".download", root), artifacts);
      await views[tab.value](pane, artifacts);
    } catch (error) {
      const message = `This could not be loaded. ${reasonInWords(error)}`;
      pane.append(
        errorBox(
          message,
          button("Try again", () => show(tab)),
        ),
      );
      announce(message);
    }
  }

  for (const tab of root.querySelectorAll("input")) {
    tab.name = `view-${uploadIdOf(part)}`;
    tab.onchange = () => show(tab);
  }
  show(find("input", root));
  return root;
}

function showContent(
  pane: HTMLElement,
  artifacts: Artifacts,
  render: (piece: Piece) => Node,
): void {
  const { content } = artifacts;
  if (!content?.size) {
    pane.append(element("p", {}, "No text was found in this file."));
    return;
  }
  const read = (start: number, length: number) => artifacts.read(content, start, length);
  fillWithText(pane, { size: content.size, read }, render);
}

function showFiles(pane: HTMLElement, artifacts: Artifacts): void {
  const rows = element("ul");
  for (const artifact of artifacts.all) {
    const size = element("span", {}, sizeInWords(artifact.size));
    rows.append(element("li", {}, link(artifacts.urlOf(artifact), artifact.path), size));
  }
  pane.append(artifacts.all.length ? rows : element("p", {}, "Nothing was made from this file."));
}

function offerDownload(anchor: HTMLAnchorElement, artifacts: Artifacts): void {
  if (!artifacts.content) return;
  anchor.href = `${artifacts.urlOf(artifacts.content)}?download`;
  anchor.hidden = false;
}
