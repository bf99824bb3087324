import type { LanguageModelMiddleware } from "ai";
import { SatchelError } from "../errors.js";
import type { ModelOptions } from "../session/model.js";
import type { Session } from "../session/session.js";

/** The options of `forModel`. Without `provider`, the wrapped model decides whose limits hold. */
export type MiddlewareOptions = Omit<
  ModelOptions,
  "format" | "sdkProvider" | "sdkModelId" | "signal"
>;

type Transform = NonNullable<LanguageModelMiddleware["transformParams"]>;
type Prompt = Awaited<ReturnType<Transform>>["prompt"];

const REFERENCE = /^satchel:/;

/**
 * For `wrapLanguageModel`. At every step it replaces the references in the prompt by what the
 * provider takes, within its limits. The SDK's own messages keep the references.
 */
export function satchelMiddleware(
  session: Session,
  options: MiddlewareOptions = {},
): LanguageModelMiddleware {
  return {
    specificationVersion: "v4",
    // The SDK tries to download any URL that the model does not claim.
    async overrideSupportedUrls({ model }) {
      const supported = await model.supportedUrls;
      return { ...supported, "*/*": [...(supported["*/*"] ?? []), REFERENCE] };
    },
    async transformParams({ params, model }) {
      // Before version 7 a prompt's files have another shape, and references would go unresolved.
      if (["v2", "v3"].includes(model.specificationVersion))
        throw new SatchelError("unsupported", "satchel-wasm/ai-sdk needs version 7 of `ai`.");
      if (!linksIn(params.prompt).some(({ url }) => REFERENCE.test(String(url)))) return params;
      const prompt = await session.forModel<Prompt>(params.prompt, {
        ...options,
        format: "ai-sdk",
        sdkProvider: model.provider,
        sdkModelId: model.modelId,
        signal: params.abortSignal,
      });
      // On their way through JSON, other people's URLs became strings.
      for (const link of linksIn(prompt)) link.url = new URL(link.url);
      return { ...params, prompt };
    },
  };
}

/** The `data` of each file that is given by its URL, in a message or in a tool's result. */
function linksIn(prompt: Prompt): { url: URL }[] {
  const links: { url: URL }[] = [];
  for (const { content } of prompt) {
    for (const part of typeof content === "string" ? [] : content) {
      const results = part.type === "tool-result" && part.output.type === "content" && part.output;
      for (const item of results ? results.value : [part]) {
        if ("data" in item && item.data.type === "url") links.push(item.data);
      }
    }
  }
  return links;
}
