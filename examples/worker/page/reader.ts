// Shows a long text a piece at a time, as it is scrolled.
import { announce } from "./announce";
import { button, element, errorBox } from "./dom";
import { type Cursor, type Piece, readPiece, type Source } from "./pieces";
import { reasonInWords, sizeInWords } from "./words";

/** The next piece is fetched while the end is still about a screen away. */
const AHEAD = "800px";

/** Fills `pane`, which scrolls, with what `render` makes of each piece. */
export function fillWithText(
  pane: HTMLElement,
  source: Source,
  render: (piece: Piece) => Node,
): void {
  const more = button("Loading…", showNext);
  const end = element("div", { className: "more" }, more);
  const watcher = new IntersectionObserver(
    (entries) => entries.some(({ isIntersecting }) => isIntersecting) && showNext(),
    { root: pane, rootMargin: AHEAD },
  );
  let cursor: Cursor | undefined = { offset: 0, opening: "" };
  let isLoading = false;

  async function showNext(): Promise<void> {
    if (isLoading || !cursor) return;
    isLoading = true;
    watcher.disconnect();
    // The button is about to move or go, and would take the focus with it.
    if (end.contains(document.activeElement)) pane.focus({ preventScroll: true });
    more.textContent = "Loading…";
    end.replaceChildren(more);
    try {
      const piece = await readPiece(source, cursor);
      end.before(render(piece));
      cursor = piece.next;
      if (!cursor) return end.remove();
      more.textContent = `Show more (${sizeInWords(source.size - cursor.offset)} left)`;
      watcher.observe(end);
    } catch (error) {
      const message = `The text could not be loaded. ${reasonInWords(error)}`;
      end.replaceChildren(errorBox(message, button("Try again", showNext)));
      announce(message);
    } finally {
      isLoading = false;
    }
  }

  pane.append(end);
  showNext();
}
