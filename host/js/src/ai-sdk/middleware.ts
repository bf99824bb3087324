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
type Params = Awaited<ReturnType<Transform>>;
type Prompt = Params["prompt"];
type Model = Parameters<Transform>[0]["model"];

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
      const chosen = {
        ...options,
        format: "ai-sdk" as const,
        sdkProvider: model.provider,
        sdkModelId: model.modelId,
        sdkAdapterIsOld: isOld(model),
        signal: params.abortSignal,
      };
      const tools = await usableTools(session, params.tools, chosen);
      if (!linksIn(params.prompt).some(({ url }) => REFERENCE.test(String(url))))
        return { ...params, tools };
      if (chosen.sdkAdapterIsOld) warnOnce(model.provider);
      const prompt = await session.forModel<Prompt>(params.prompt, chosen);
      // On their way through JSON, other people's URLs became strings.
      for (const link of linksIn(prompt)) link.url = new URL(link.url);
      return { ...params, prompt, tools };
    },
  };
}

/** The SDK hides an adapter for its earlier version behind a proxy, which only a plain read meets. */
function isOld(model: Model): boolean {
  const version = Object.getOwnPropertyDescriptor(model, "specificationVersion")?.value;
  return version !== undefined && version !== model.specificationVersion;
}

const warned = new Set<string>();

function warnOnce(adapter: string): void {
  if (warned.has(adapter)) return;
  warned.add(adapter);
  console.warn(
    `satchel-wasm: the adapter ${adapter} was made for an earlier version of \`ai\`, and may drop files in tool results. Satchel's own go in a user message instead. Update the adapter.`,
  );
}

/** Without those of Satchel's tools that the model cannot use. */
async function usableTools(session: Session, tools: Params["tools"], model: ModelOptions) {
  if (!tools?.length) return tools;
  const all = await session.tools.definitions();
  const usable = (await session.tools.definitionsFor(model)).map(({ name }) => name);
  // A host may have given one another name.
  const useless = all.filter(({ name }) => !usable.includes(name)).map((it) => it.description);
  return tools.filter(
    (tool) => tool.type !== "function" || !useless.includes(tool.description ?? ""),
  );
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
