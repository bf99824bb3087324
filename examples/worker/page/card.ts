// How one file looks in the list.
import { downloadUrl, type FilePart, type Listed, type Progress } from "satchel-wasm/client";
import { element, find, fromTemplate } from "./dom";
import { countInWords, flagsInWords, sizeInWords } from "./words";

/** What a card shows of a result, be it from the list or new. */
export type Findings = Omit<Listed, "part" | "size" | "createdAt">;

type State = "busy" | "ready" | "locked" | "failed";

/** An archive can have a warning for each of thousands of members. */
const WARNINGS_SHOWN = 3;

export class Card {
  readonly root = fromTemplate("card");
  readonly #name = find<HTMLButtonElement>(".name", this.root);
  readonly #progress = find<HTMLProgressElement>("progress", this.root);
  readonly #original = find<HTMLAnchorElement>(".original", this.root);
  readonly #prompt = find(".prompt", this.root);
  readonly #body = find(".body", this.root);
  #isOpen = false;
  /** Set while there is content. It is fetched only once the card is opened. */
  #makeContent: (() => Node) | undefined;

  constructor(
    readonly filename: string,
    readonly size: number,
    onRemove: () => void,
  ) {
    const remove = find(".remove", this.root);
    this.root.ariaLabel = filename;
    this.#name.textContent = filename;
    this.#name.onclick = () => this.#makeContent && this.setOpen(!this.#isOpen);
    this.#progress.ariaLabel = `Progress of ${filename}`;
    this.#original.ariaLabel = `Original of ${filename}`;
    remove.ariaLabel = `Remove ${filename}`;
    remove.onclick = ({ detail }) => detail < 2 && onRemove();
    this.showBusy("Waiting");
  }

  setOpen(isOpen: boolean): void {
    this.#isOpen = isOpen;
    this.#name.ariaExpanded = this.#makeContent ? String(isOpen) : null;
    this.#name.ariaDisabled = String(!this.#makeContent);
    this.#body.hidden = !(isOpen && this.#makeContent);
    if (isOpen && this.#makeContent && !this.#body.hasChildNodes())
      this.#body.append(this.#makeContent());
  }

  showOriginal(part: FilePart, url: string | URL): void {
    this.#original.href = downloadUrl(part, { url });
    this.#original.hidden = false;
  }

  showBusy(status: string, progress?: Progress): void {
    if (this.root.dataset.state !== "busy") this.show("busy", status);
    find(".status", this.root).textContent = status;
    if (progress?.total) this.#progress.value = progress.done / progress.total;
    else this.#progress.removeAttribute("value");
  }

  /** Replaces all that the card has shown. A `prompt` is an error or a question. */
  show(state: State, status: string, prompt?: HTMLElement): void {
    const focused = document.activeElement;
    if (this.#prompt.contains(focused) || this.#body.contains(focused)) this.#name.focus();
    this.root.dataset.state = state;
    find(".status", this.root).textContent = status;
    this.#progress.hidden = state !== "busy";
    this.#prompt.replaceChildren(prompt ?? "");
    this.showFindings({ status: "processing", warnings: [], capabilities: {} });
  }

  showFindings({ pages, capabilities, warnings }: Findings, makeContent?: () => Node): void {
    const facts = [sizeInWords(this.size), ...flagsInWords(capabilities)];
    if (pages) facts.splice(1, 0, countInWords(pages, "page"));
    find(".facts", this.root).replaceChildren(...facts.map((fact) => element("li", {}, fact)));
    const lines = warnings.map(({ message }) => element("p", {}, message));
    const others = lines.splice(WARNINGS_SHOWN);
    const summary = element("summary", {}, countInWords(others.length, "more warning"));
    const folded = others.length ? [element("details", {}, summary, ...others)] : [];
    find(".warnings", this.root).replaceChildren(...lines, ...folded);
    this.#makeContent = makeContent;
    this.#body.replaceChildren();
    this.setOpen(this.#isOpen);
  }

  /** Leads from the card's name to its prompt, unless the person has gone on to something else. */
  focusPrompt(): void {
    if (document.activeElement !== this.#name) return;
    this.#prompt.querySelector<HTMLElement>("input, button")?.focus();
  }
}
