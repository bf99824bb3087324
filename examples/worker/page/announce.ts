// Tells a screen reader of results. Progress would drown them, and is left out.
import { element, find } from "./dom";

/** Results that come close together are read as one. */
const GATHER_MS = 500;
/** Of a hundred files that are dropped at once, nobody wants to hear each. */
const MOST_AT_ONCE = 3;

const region = find("#announcements");
const waiting: string[] = [];

export function announce(sentence: string): void {
  if (waiting.push(sentence) === 1) setTimeout(speak, GATHER_MS);
}

function speak(): void {
  const sentences = waiting.splice(0);
  const others = sentences.splice(MOST_AT_ONCE).length;
  if (others) sentences.push(`And ${others} more.`);
  region.replaceChildren(element("p", {}, sentences.join(" ")));
}
