import { find } from "./dom.ts";

/** `setUps` fill the panels, by their tab's id, when first shown. Returns what selects a tab. */
export function setUpTabs(root: HTMLElement, setUps: Record<string, () => unknown>) {
  const tabs = [...root.querySelectorAll<HTMLElement>("[role=tab]")];
  const unopened = new Map(Object.entries(setUps));

  function select(id: string): void {
    for (const tab of tabs) {
      const isSelected = tab.id === id;
      tab.ariaSelected = String(isSelected);
      tab.tabIndex = isSelected ? 0 : -1;
      find(`#${tab.getAttribute("aria-controls")}`, root).hidden = !isSelected;
    }
    unopened.get(id)?.();
    unopened.delete(id);
  }

  for (const [index, tab] of tabs.entries()) {
    tab.addEventListener("click", () => select(tab.id));
    tab.addEventListener("keydown", (event) => {
      const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      const next = target === undefined ? undefined : tabs.at(target % tabs.length);
      if (!next) return;
      event.preventDefault();
      next.focus();
      select(next.id);
    });
  }
  select(tabs[0].id);
  return select;
}
