// Choosing a block: by a click, or by the arrow keys and Enter. The pane is one stop for Tab.

/** A row counts as its table, and the paragraph of a list item as that item. */
const BLOCK = "[data-at]:not(tr, li > p)";

export function onBlockChosen(pane: HTMLElement, choose: (block: HTMLElement) => void): void {
  pane.classList.add("pickable");

  pane.addEventListener("click", ({ target }) => {
    const block = (target as Element).closest<HTMLElement>(BLOCK);
    if (!block || (target as Element).closest("a[href], button")) return;
    focus(block, { preventScroll: true });
    choose(block);
  });

  pane.addEventListener("keydown", (event) => {
    const target = event.target as HTMLElement;
    if (event.key === "Enter" && target.matches(BLOCK)) return choose(target);

    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = step && neighbour(pane, target, step);
    if (!next) return;
    event.preventDefault();
    focus(next);
  });
}

/** From the pane itself, that is the first block in view. */
function neighbour(pane: HTMLElement, from: HTMLElement, step: number): HTMLElement | undefined {
  const blocks = [...pane.querySelectorAll<HTMLElement>(BLOCK)];
  const current = from.closest<HTMLElement>(BLOCK);
  const view = pane.getBoundingClientRect();
  const isInView = (block: HTMLElement) => {
    const { top, bottom } = block.getBoundingClientRect();
    return bottom > view.top && top < view.bottom;
  };
  if (!current || !isInView(current)) return blocks.find(isInView);

  // The key scrolls through a tall block before it leaves that.
  const { top, bottom } = current.getBoundingClientRect();
  const hasMore = step > 0 ? bottom > view.bottom + 1 : top < view.top - 1;
  return hasMore ? undefined : blocks[blocks.indexOf(current) + step];
}

function focus(block: HTMLElement, options?: FocusOptions): void {
  block.tabIndex = -1;
  block.focus(options);
}
