import { announce, find } from "./dom.ts";
import type { Viewer } from "./viewer.ts";

/** Keeps the file that was closed or replaced last, with its search and its query. */
export class Undo {
  readonly #strip = find("#undo");
  #kept: Viewer | undefined;

  constructor(restore: (viewer: Viewer) => void) {
    find("#undo-button").addEventListener("click", () => {
      const viewer = this.#take();
      if (viewer) restore(viewer);
    });
    find("#undo-dismiss").addEventListener("click", () => {
      this.#take()?.close();
      find("main h2[tabindex], #password").focus();
    });
  }

  keep(viewer: Viewer): void {
    this.#take()?.close();
    this.#kept = viewer;
    this.#strip.hidden = false;
    find("#undo-text").textContent = `Closed ${viewer.name}.`;
    announce(`Closed ${viewer.name}. Undo brings it back.`);
  }

  focus(): void {
    find("#undo-button").focus();
  }

  #take(): Viewer | undefined {
    const viewer = this.#kept;
    this.#kept = undefined;
    this.#strip.hidden = true;
    return viewer;
  }
}
