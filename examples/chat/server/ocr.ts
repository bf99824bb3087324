import { generateText, type LanguageModel } from "ai";
import type { Preprocessor } from "satchel-wasm";

/** Has a vision model read scans and photos. The role `scan` spares it the logos and figures in documents. */
export function ocr(model: LanguageModel): Preprocessor {
  return {
    name: "ocr",
    mimeTypes: ["image/png", "image/jpeg"],
    roles: ["scan"],
    async process(source, mediaType, { page = 1, signal }) {
      const request = `Write out page ${page} as Markdown. Answer with its text alone, if any.`;
      const picture = { type: "file" as const, mediaType, data: await source.bytes() };
      const { text } = await generateText({
        model,
        messages: [{ role: "user", content: [picture, { type: "text", text: request }] }],
        abortSignal: signal,
      });
      return { markdown: text };
    },
  };
}
