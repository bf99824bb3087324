// Asks for a locked file's password.
import type { Processed } from "satchel-wasm/client";
import { find, fromTemplate } from "./dom";

/** An archive or a mail is ready without its locked members, and only its warnings tell of them. */
const LOCKED_MEMBER = /needs a password|password is wrong|password does not open/;

export const WRONG_PASSWORD = "That password does not open the file. Try again.";

let forms = 0;

export function needsPassword({ error, warnings }: Pick<Processed, "error" | "warnings">): boolean {
  return error?.code === "encrypted" || warnings.some(({ message }) => LOCKED_MEMBER.test(message));
}

export function passwordForm(reason: string, onPassword: (password: string) => void): HTMLElement {
  const form = fromTemplate("password");
  const input = find<HTMLInputElement>("input", form);
  const hint = find("p", form);
  hint.id = `password-hint-${forms++}`;
  hint.textContent = reason;
  input.setAttribute("aria-describedby", hint.id);
  if (reason === WRONG_PASSWORD) {
    form.classList.add("error");
    input.ariaInvalid = "true";
  }
  form.onsubmit = (event) => {
    event.preventDefault();
    onPassword(input.value);
  };
  return form;
}
