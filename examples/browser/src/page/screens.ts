// The screens before a file is open. Each takes the focus, so that a screen reader reads it.
import type { Progress } from "satchel-wasm";
import type { SampleName } from "../worker/samples.ts";
import { find, fromTemplate, showError } from "./dom.ts";
import { chooseFile } from "./intake.ts";

export function showScreen(screen: HTMLElement): void {
  find("main").replaceChildren(screen);
  find("h2[tabindex], #password", screen).focus();
}

export function showStart(onSample: (name: SampleName) => void): void {
  const screen = fromTemplate("start");
  find(".drop", screen).addEventListener("click", chooseFile);
  for (const button of screen.querySelectorAll<HTMLButtonElement>(".samples button")) {
    button.addEventListener("click", () => onSample(button.value as SampleName));
  }
  showScreen(screen);
}

function showCard(id: string, name: string, onCancel: () => void): HTMLElement {
  const card = fromTemplate(id);
  find(".name", card).textContent = name;
  find(".cancel", card).addEventListener("click", onCancel);
  showScreen(card);
  return card;
}

/** Returns what moves its progress bar. */
export function showWorking(name: string, onCancel: () => void): (progress: Progress) => void {
  const card = showCard("working", name, onCancel);
  const bar = find<HTMLProgressElement>("progress", card);
  return ({ stage, done, total }) => {
    const step = stage === "artifacts" ? "Reading what is inside it" : "Converting";
    // A stage that is done may be followed by a wait, of which nothing is known.
    const isKnown = done < total;
    const share = isKnown ? ` ${Math.floor((100 * done) / total)}%` : "";
    find(".step", card).textContent = `${step}…${share}`;
    if (isKnown) bar.value = done / total;
    else bar.removeAttribute("value");
  };
}

export function askPassword(name: string, wasWrong: boolean, onCancel: () => void) {
  const form = showCard("locked", name, onCancel);
  const field = find<HTMLInputElement>("input", form);
  field.ariaInvalid = String(wasWrong);
  if (wasWrong) showError(find(".error", form), "That password is wrong. Try again.");
  return new Promise<string>((resolve) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      resolve(field.value);
    });
  });
}

export function showFailure(name: string, error: unknown, onCancel: () => void): void {
  const card = showCard("failed", name, onCancel);
  showError(find(".error", card), error);
  find(".choose", card).addEventListener("click", chooseFile);
}
