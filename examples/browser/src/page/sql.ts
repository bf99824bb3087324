// The SQL box. It starts with a query of the largest table.
import type { Table } from "../worker/tables.ts";
import { announce, create, find, showError } from "./dom.ts";
import { sanitize } from "./sanitize.ts";
import { count } from "./words.ts";
import type { RemoteFile } from "./worker.ts";

export async function setUpSql(panel: HTMLElement, remote: RemoteFile): Promise<void> {
  const form = find<HTMLFormElement>("form", panel);
  const field = find<HTMLTextAreaElement>("textarea", panel);
  const [state, error, result] = [".state", ".error", ".result"].map((it) => find(it, panel));
  let runs = 0;

  async function run(): Promise<void> {
    const own = ++runs;
    showError(error);
    result.hidden = true;
    state.textContent = "Running…";
    const answer = await remote.query(field.value).catch((failure: Error) => failure);
    if (own !== runs) return;
    state.textContent = "";
    if (answer instanceof Error) return showError(error, answer);
    result.replaceChildren(sanitize(answer));
    result.hidden = false;
    announce(result.querySelector("[data-kind=notice]")?.textContent ?? "Done.");
  }

  function showRows({ name }: Table): void {
    field.value = `SELECT * FROM ${name} LIMIT 20`;
    run();
  }

  function toItem(table: Table): HTMLElement {
    const button = create("button", { type: "button" }, table.name);
    button.addEventListener("click", () => showRows(table));
    const about = create("small", {}, `${count(table.rows, "row")}: ${table.columns}`);
    return create("li", {}, button, about);
  }

  result.tabIndex = 0;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
  field.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
  });

  state.textContent = "Looking for tables…";
  try {
    const { tables, unlisted } = await remote.tables();
    if (tables.length === 0) return state.replaceChildren("This file has no tables to query.");
    const list = find(".tables", panel);
    list.append(...tables.map(toItem));
    if (unlisted > 0) list.append(create("li", {}, `And ${count(unlisted, "more table")}.`));
    form.hidden = false;
    showRows(tables.toSorted((a, b) => b.rows - a.rows)[0]);
  } catch (failure) {
    state.textContent = "";
    showError(error, failure);
  }
}
