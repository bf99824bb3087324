// What a chosen model would get of the file, and about how many tokens that is.
import type { FileReport } from "satchel-wasm";
import type { MessagePart, Model } from "../worker/model.ts";
import { create, find, showError } from "./dom.ts";
import { count, formatSize } from "./words.ts";
import type { RemoteFile } from "./worker.ts";

const MODELS: Record<string, Model> = {
  "Claude Opus": { provider: "anthropic", model: "claude-opus-5-5" },
  "GPT-5": { provider: "openai-responses", model: "gpt-5" },
  "Gemini 3": { provider: "gemini", model: "gemini-3-pro" },
  "A model on Bedrock": { provider: "bedrock" },
  "A model on OpenRouter": { provider: "openrouter" },
  "A text-only model": { provider: "text-only" },
};

const OUTCOMES: Record<string, string> = {
  file: "It goes as a file",
  text: "It goes as text",
  omitted: "A card that describes it goes in its place",
  unavailable: "Only a line about it goes",
};

export function setUpModel(panel: HTMLElement, remote: RemoteFile): void {
  const select = find<HTMLSelectElement>("select", panel);
  const [verdict, error, answer] = [".verdict", ".error", ".answer"].map((it) => find(it, panel));

  async function update(): Promise<void> {
    const chosen = select.value;
    showError(error);
    answer.hidden = true;
    verdict.replaceChildren("Preparing the message…");
    const result = await remote.forModel(MODELS[chosen]).catch((failure: Error) => failure);
    if (chosen !== select.value) return;
    verdict.replaceChildren();
    if (result instanceof Error) return showError(error, result);

    const tokens = create("b", {}, `About ${count(result.report.tokens, "token")}`);
    verdict.append(tokens, create("p", {}, describe(result.report)));
    find("ol", answer).replaceChildren(...result.parts.map(toItem));
    find("details pre", answer).textContent = result.json;
    answer.hidden = false;
  }

  select.append(...Object.keys(MODELS).map((name) => new Option(name)));
  select.addEventListener("change", update);
  update();
}

function describe({ outcome, reason, bytes }: FileReport): string {
  const size = bytes > 0 ? ` (${formatSize(bytes)})` : "";
  const why = reason ? `: ${reason.replace(/\.$/, "")}` : "";
  return `${OUTCOMES[outcome] ?? outcome}${size}${why}.`;
}

function toItem(part: MessagePart): HTMLElement {
  const item = (kind: string, content: Node) => create("li", {}, create("b", {}, kind), content);
  if ("text" in part) return item("Text", create("pre", { tabIndex: 0 }, part.text));
  if ("picture" in part) {
    return item("Picture", create("img", { src: part.picture, alt: "As the model gets it" }));
  }
  if (part.file === "pdf") return item("PDF", create("p", {}, "The pages, with their pictures."));
  return item("File", create("p", {}, "The file's own bytes."));
}
