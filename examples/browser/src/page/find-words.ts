/**
 * Where `words` stand in an element, whatever their case and the marks between them. A block may
 * have many lines, so the search starts after the first `linesBefore` of its Markdown.
 */
export function findWords(element: HTMLElement, words: string, linesBefore: number) {
  const letters = words.match(/[\p{L}\p{N}]/gu);
  if (!letters) return undefined;
  const pattern = new RegExp(letters.join("[^\\p{L}\\p{N}]*"), "giu");
  const text = element.textContent ?? "";
  // The fence of a code block is a line of the Markdown, and none of the text.
  const skipped = element.localName === "code" ? linesBefore - 1 : linesBefore;
  pattern.lastIndex = text.split("\n", Math.max(skipped, 0)).join("\n").length;
  const match = pattern.exec(text);
  if (!match) return undefined;

  const range = new Range();
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let passed = 0;
  while (walker.nextNode()) {
    const node = walker.currentNode as Text;
    const [start, end] = [match.index - passed, pattern.lastIndex - passed];
    if (start >= 0 && start < node.length) range.setStart(node, start);
    if (end > 0 && end <= node.length) range.setEnd(node, end);
    passed += node.length;
  }
  return range;
}
