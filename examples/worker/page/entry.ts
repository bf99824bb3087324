// One file's way from being sent to being removed.
import {
  type ClientOptions,
  type FilePart,
  type Listed,
  type Progress,
  processed,
  remove,
  reprocess,
} from "satchel-wasm/client";
import { announce } from "./announce";
import { Card, type Findings } from "./card";
import { confirmRemoval } from "./confirm";
import { button, errorBox } from "./dom";
import { removeCard } from "./list";
import { needsPassword, passwordForm, WRONG_PASSWORD } from "./password";
import { picker } from "./picker";
import { queue } from "./queue";
import { type Sending, send } from "./send";
import { viewer } from "./viewer";
import { ADVICE, reasonInWords, stageInWords } from "./words";

/** The server converts a session's files in order, so it is enough to watch the first few. */
const watchInTurn = queue(3);

/** An archive's members and a mail's attachments then follow in its Markdown. */
const CONVERSION = { inlineMembers: true };

export class Entry {
  readonly card: Card;
  readonly #client: Promise<ClientOptions>;
  /** Ends all work but the removal. */
  readonly #removing = new AbortController();
  #sending: Sending | undefined;
  #part: FilePart | undefined;

  constructor(filename: string, size: number, client: Promise<ClientOptions>) {
    this.card = new Card(filename, size, () => this.#askToRemove());
    this.#client = client;
  }

  send(file: File): void {
    this.card.root.classList.add("unsent");
    this.#step("Not sent", "The file was not sent.", async (options) => {
      this.card.showBusy("Waiting");
      this.#sending = send(file, { ...options, ...CONVERSION });
      const part = await this.#sending.part;
      this.#keep(part, options);
      this.#watch(part);
    });
  }

  /** For a file of an earlier visit. Unless it is still being read, this makes no request. */
  restore(listed: Listed, client: ClientOptions): void {
    this.#keep(listed.part, client);
    if (listed.status === "processing") this.#watch(listed.part);
    else this.#showResult(listed.part, listed, client);
  }

  #keep(part: FilePart, { url }: ClientOptions): void {
    this.#part = part;
    this.card.root.classList.remove("unsent");
    this.card.showOriginal(part, url);
  }

  #watch(part: FilePart): void {
    this.#step("Not checked", "The file could not be checked.", async (options) => {
      this.card.showBusy("Reading");
      const result = await watchInTurn(() => processed(part, options));
      announce(`${part.filename}: ${this.#showResult(part, result, options)}.`);
    });
  }

  #readAgain(part: FilePart, password?: string): void {
    this.#step("Not read", "The file could not be read again.", async (options) => {
      this.card.showBusy("Reading");
      this.card.setOpen(true);
      const result = await reprocess(part, { ...options, ...CONVERSION, password });
      const isWrong = password !== undefined && needsPassword(result);
      const status = this.#showResult(part, result, options, isWrong);
      announce(isWrong ? WRONG_PASSWORD : `${part.filename}: ${status}.`);
      this.card.focusPrompt();
    });
  }

  /** Returns the status in words. */
  #showResult(part: FilePart, result: Findings, client: ClientOptions, isWrong = false): string {
    const { status, error } = result;
    const ask = (reason: string) =>
      passwordForm(isWrong ? WRONG_PASSWORD : reason, (password) =>
        this.#readAgain(part, password),
      );
    if (status === "ready") {
      const prompt = needsPassword(result) ? ask("A file inside needs a password.") : undefined;
      this.card.show("ready", "Ready", prompt);
      this.card.showFindings(result, () => viewer(part, client));
      return "ready";
    }
    if (error?.code === "encrypted") {
      this.card.show("locked", "Locked", ask(error.message));
      return "needs a password";
    }
    if (error) {
      const advice = ADVICE[error.code];
      const wayOn = advice
        ? button("Choose another file", () => picker.click())
        : button("Try again", () => this.#readAgain(part));
      this.card.show("failed", "Failed", errorBox(`${error.message} ${advice ?? ""}`, wayOn));
      return "could not be read";
    }
    removeCard(this.card.root);
    return "removed";
  }

  async #askToRemove(): Promise<void> {
    if (!(await confirmRemoval(this.card.filename))) return;
    this.#removing.abort();
    this.#remove();
  }

  async #remove(): Promise<void> {
    this.card.showBusy("Removing");
    try {
      const part = this.#part ?? (await this.#sending?.arrived);
      if (part) await remove(part, await this.#client);
      removeCard(this.card.root);
      announce(`${this.card.filename}: removed.`);
    } catch (error) {
      this.#showRefusal("Not removed", "The file was not removed.", error, () => this.#remove());
    }
  }

  /** Runs `work`. Network faults are waited out within it, so what it throws is a refusal. */
  async #step(
    status: string,
    lead: string,
    work: (options: ClientOptions & { onProgress(progress: Progress): void }) => Promise<void>,
  ): Promise<void> {
    const { signal } = this.#removing;
    const onProgress = (progress: Progress) => {
      if (!signal.aborted) this.card.showBusy(stageInWords(progress), progress);
    };
    try {
      const client = await this.#client;
      signal.throwIfAborted();
      await work({ ...client, signal, onProgress });
    } catch (error) {
      if (signal.aborted) return;
      this.#showRefusal(status, lead, error, () => this.#step(status, lead, work));
    }
  }

  #showRefusal(status: string, lead: string, error: unknown, retry: () => void): void {
    const message = `${lead} ${reasonInWords(error)}`;
    this.card.show("failed", status, errorBox(message, button("Try again", retry)));
    this.card.focusPrompt();
    announce(`${this.card.filename}: ${message}`);
  }
}
