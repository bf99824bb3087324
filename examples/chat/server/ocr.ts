import { generateText, type LanguageModel } from "ai";
import { type Preprocessor, SatchelError } from "satchel-wasm";
import { explain } from "./explain.js";

/** A dense page takes a model under a minute. One that hangs must not use up the others' time. */
const PAGE_TIMEOUT_MS = 120_000;

/** Has a vision model read scans and photos. The role `scan` spares it the logos and figures in documents. */
export function ocr(model: LanguageModel): Preprocessor {
  return {
    name: "ocr",
    mimeTypes: ["image/png", "image/jpeg"],
    roles: ["scan"],
    async process(source, mediaType, { page = 1, signal }) {
      const request = `Write out page ${page} as Markdown. Answer with its text alone, if any.`;
      const picture = { type: "file" as const, mediaType, data: await source.bytes() };
      const { text, finishReason } = await generateText({
        model,
        messages: [{ role: "user", content: [picture, { type: "text", text: request }] }],
        abortSignal: signal,
        timeout: PAGE_TIMEOUT_MS,
      }).catch((error) => {
        // The person and the agent read this message, and the provider's own may quote the key.
        throw new SatchelError("unavailable", explain(error));
      });
      // An answer is kept for good, so half a page must not pass for the whole.
      if (finishReason !== "stop")
        throw new SatchelError("unavailable", "The model did not read it to the end.");
      return { markdown: text };
    },
  };
}
