// Turns what a host's preprocessor returned into the WIT's `outcome`.
import type * as wit from "../../generated/files/interfaces/satchel-files-types.js";
import { SatchelError } from "../errors.js";
import type { PreprocessorContext, PreprocessorResult } from "../preprocessor.js";

const CONTENT = { path: "content.md", mimeType: "text/markdown", role: "content" };
const RESULT_FIELDS = [
  "markdown",
  "artifacts",
  "insertions",
  "capabilities",
  "warnings",
  "pages",
  "extra",
];

/** Checks every field: one of the wrong type would otherwise trap the calling instance. */
export async function toOutcome(
  result: PreprocessorResult,
  { files }: PreprocessorContext,
): Promise<wit.Outcome> {
  if (typeof result !== "object" || result === null) throw malformed("an object", result);
  const stray = Object.keys(result).find((field) => !RESULT_FIELDS.includes(field));
  if (stray !== undefined)
    throw malformed(`one of ${RESULT_FIELDS.join(", ")}`, `the field "${stray}"`);
  const listed = [...(result.artifacts ?? [])];
  if (result.markdown !== undefined) {
    listed.push({ ...CONTENT, size: await files.write(CONTENT.path, text(result.markdown)) });
  }
  const artifacts: wit.Artifact[] = [];
  for (const { path, mimeType, role = "data", size, page, blobRef, description } of listed) {
    artifacts.push({
      path: text(path),
      mimeType: text(mimeType),
      role: text(role),
      size: BigInt(count(size ?? (await files.open(path)).size)),
      page: optional(page, count),
      blobRef: optional(blobRef, text),
      description: optional(description, text),
    });
  }
  return {
    artifacts,
    insertions: (result.insertions ?? []).map(({ offset, placeholder = 0, artifact }) => ({
      offset: BigInt(count(offset)),
      placeholder: BigInt(count(placeholder)),
      artifact: count(artifact),
    })),
    capabilities: Object.entries(result.capabilities ?? {}).flatMap(([flag, raised]) =>
      raised ? [flag] : [],
    ),
    warnings: (result.warnings ?? []).map(({ code, message }) => ({
      code: text(code),
      message: text(message),
    })),
    pages: optional(result.pages, count),
    extra: Object.entries(result.extra ?? {}).map(([name, value]) => [name, text(value)]),
  };
}

function optional<T>(value: T | undefined | null, check: (value: T) => T): T | undefined {
  return value === undefined || value === null ? undefined : check(value);
}

function text(value: string): string {
  if (typeof value !== "string") throw malformed("a string", value);
  return value;
}

export function count(value: number): number {
  if (!(typeof value === "number" && value >= 0 && Number.isFinite(value)))
    throw malformed("a count", value);
  return Math.floor(value);
}

function malformed(expected: string, value: unknown): SatchelError {
  return new SatchelError(
    "crashed",
    `A preprocessor gave ${String(value)} in place of ${expected}.`,
  );
}
