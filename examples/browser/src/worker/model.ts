// What a model would get of a file. Nothing is sent.
import type { FileReport, ModelOptions, Session, Upload } from "satchel-wasm";

export type Model = Pick<ModelOptions, "provider" | "model">;

/** A part of the message, whatever the provider's shape. */
export type MessagePart = { text: string } | { picture: string } | { file: "pdf" | "other" };

/** Where the JSON is shown, a longer string is cut. */
const SHOWN_CHARACTERS = 200;
/** How a PNG, a JPEG, a GIF and a WebP start in base64. */
const PICTURE = /"(?:data:[^,"]*,)?((?:iVBOR|\/9j\/|R0lGOD|UklGR.{6}XRUJQ)[^"]*)"/;
const PDF = /application\/pdf|"format":"pdf"/;

export async function askForModel(session: Session, upload: Upload, options: ModelOptions) {
  const { provider, model } = options;
  const reference = { type: "upload", uploadId: upload.uploadId } as const;
  const history = [await session.userMessage(undefined, [reference], { provider, model })];
  const reports: FileReport[] = [];
  const messages = await session.forModel<Record<string, object[] | string>[]>(history, {
    ...options,
    onReport: (files) => reports.push(...files),
  });
  const parts = messages.flatMap<object | string>(({ content, parts }) => content ?? parts);
  return { report: reports[0], parts: parts.map(describe), json: JSON.stringify(messages, cut, 2) };
}

function describe(part: object | string): MessagePart {
  if (typeof part === "string") return { text: part };
  if ("text" in part) return { text: String(part.text) };
  const json = JSON.stringify(part);
  if (PDF.test(json)) return { file: "pdf" };
  const base64 = PICTURE.exec(json)?.[1];
  // A browser tells a picture's type from its bytes.
  return base64 ? { picture: `data:image/png;base64,${base64}` } : { file: "other" };
}

function cut(_: string, value: unknown): unknown {
  if (typeof value !== "string" || value.length <= SHOWN_CHARACTERS) return value;
  return `${value.slice(0, SHOWN_CHARACTERS)}… (${value.length - SHOWN_CHARACTERS} more characters)`;
}
