// The search box. As in a browser's own, Enter leads to the next hit and Shift+Enter back.
import type { Location } from "satchel-wasm";
import type { Failure } from "../rpc.ts";
import { find } from "./dom.ts";
import { formatNumber } from "./words.ts";
import type { RemoteFile } from "./worker.ts";

/** Longer than the pause between two letters. */
const TYPING_MS = 250;

interface Search {
  words: string;
  hits: Location[];
  /** Where further hits start, if there may be any. */
  cursor: string | undefined;
  index: number;
}

export function setUpSearch(
  form: HTMLElement,
  remote: RemoteFile,
  onHit: (hit: Location | undefined, words: string) => void,
): void {
  const field = find<HTMLInputElement>("input", form);
  const output = find("output", form);
  let search: Search | undefined;
  let loading: Search | undefined;
  let timer: number | undefined;

  async function move(step: number): Promise<void> {
    clearTimeout(timer);
    const words = field.value.trim();
    if (search?.words !== words) search = { words, hits: [], cursor: words && "0", index: -1 };
    const current = search;
    if (loading === current) return;

    const isAtEnd = current.index + Math.max(step, 0) >= current.hits.length || current.index < 0;
    if (current.cursor && isAtEnd) {
      output.textContent = "Searching…";
      loading = current;
      const failure = await loadMore(current);
      if (search !== current) return;
      loading = undefined;
      output.classList.toggle("error", failure !== undefined);
      if (failure) return output.replaceChildren(`The search failed. ${failure}`);
    }

    const { length } = current.hits;
    current.index = length && (Math.max(current.index + step, -1) + length) % length;
    output.textContent = words && describe(current);
    onHit(current.hits[current.index], words);
  }

  async function loadMore(current: Search): Promise<string | undefined> {
    try {
      const { items, next } = await remote.search(current.words, current.cursor);
      current.hits = current.hits.concat(items);
      current.cursor = next;
    } catch (error) {
      const { code, message } = error as Failure;
      // Satchel ignores marks such as `*`, and refuses a quotation that has nothing else.
      if (code !== "invalid-argument") return message;
      current.cursor = undefined;
    }
  }

  field.addEventListener("input", () => {
    clearTimeout(timer);
    if (field.value.trim() !== search?.words) timer = setTimeout(move, TYPING_MS, 1);
  });
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.shiftKey) return;
    event.preventDefault();
    move(-1);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    move(1);
  });
  find(".previous", form).addEventListener("click", () => move(-1));
}

function describe({ hits, cursor, index }: Search): string {
  if (hits.length === 0) return "No match";
  const { page, file } = hits[index];
  const place = page && !file ? `, page ${page}` : "";
  return `${formatNumber(index + 1)} of ${formatNumber(hits.length)}${cursor ? "+" : ""}${place}`;
}
