import type * as wit from "../generated/files/interfaces/satchel-files-types.js";
import manifest from "../generated/manifest.js";
import { SatchelError } from "./errors.js";
import { toProperties } from "./options.js";
import { toArtifact, toCapabilities } from "./outcome.js";
import type { Preprocessor, PreprocessorContext, PreprocessorResult } from "./preprocessor.js";
import { INTERNALS, type Internals, runBuiltins } from "./runtime/run-builtins.js";
import { toRangeSource, type UploadSource } from "./source.js";

/**
 * Returns the preprocessors for the formats that Satchel reads by itself. A list of `preprocessors`
 * replaces them, so add them to yours: `[mine, ...builtins()]`.
 */
export function builtins(): Preprocessor[] {
  const { name, mimeTypes, roles } = manifest.builtins;
  return [{ name, mimeTypes: [...mimeTypes], roles: [...roles], process }];
}

export const isBuiltin = (preprocessor: Preprocessor) => preprocessor.process === process;

/** Refuses a list that would fail only when a file comes. */
export function checkPreprocessors(preprocessors: Preprocessor[]): Preprocessor[] {
  const areStrings = (list: unknown) =>
    Array.isArray(list) && list.every((item) => typeof item === "string");
  const isSound = (one: Preprocessor) =>
    typeof one?.name === "string" &&
    typeof one.process === "function" &&
    areStrings(one.mimeTypes) &&
    areStrings(one.roles ?? []);
  if (Array.isArray(preprocessors) && preprocessors.every(isSound)) return [...preprocessors];
  const message =
    "Each preprocessor needs name, mimeTypes and process. Spread the built-ins: [mine, ...builtins()].";
  throw new SatchelError("invalid-argument", message);
}

/** What a preprocessor that runs a component needs beyond its context. */
export function internalsOf(context: PreprocessorContext & { [INTERNALS]?: Internals }): Internals {
  const internals = context?.[INTERNALS];
  if (internals) return internals;
  throw new SatchelError(
    "invalid-argument",
    "The built-ins need the context that Satchel made. Use convert instead.",
  );
}

async function process(
  source: UploadSource,
  mimeType: string,
  context: PreprocessorContext,
): Promise<PreprocessorResult> {
  const internals = internalsOf(context);
  const { filename, pages, password, images, scans, limits } = context;
  const chosen = {
    ...Object.fromEntries(internals.properties),
    filename,
    pages,
    password,
    images,
    scans,
    limits,
  };
  return toResult(
    await runBuiltins(internals, toRangeSource(source), mimeType, toProperties(chosen)),
  );
}

export function toResult(outcome: wit.Outcome): PreprocessorResult {
  return {
    ...outcome,
    artifacts: outcome.artifacts.map(toArtifact),
    insertions: outcome.insertions.map(({ offset, placeholder, artifact }) => ({
      offset: Number(offset),
      placeholder: Number(placeholder),
      artifact,
    })),
    capabilities: toCapabilities(outcome.capabilities),
    extra: Object.fromEntries(outcome.extra),
  };
}
