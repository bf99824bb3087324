// The list of cards, newest first.
import { find } from "./dom";
import { picker } from "./picker";
import { countInWords } from "./words";

const cards = find("#cards");
const count = find("#count");

export function addCard(card: HTMLElement, end: "newest" | "oldest"): void {
  if (end === "newest") cards.prepend(card);
  else cards.append(card);
  showCount();
}

/** If the card has the focus, a neighbour gets it, and never on its Remove button. */
export function removeCard(card: HTMLElement): void {
  const neighbour = card.nextElementSibling ?? card.previousElementSibling;
  const hadFocus = card.contains(document.activeElement);
  card.remove();
  showCount();
  if (hadFocus) (neighbour ? find(".name", neighbour) : picker).focus();
}

export function showCount(): void {
  const files = cards.childElementCount;
  count.textContent = files ? `${countInWords(files, "file")}, newest first` : "None yet";
}
