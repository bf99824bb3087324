import type { Caller } from "../engine.js";
import { type CallOptions, type Limits, toProperties } from "../options.js";
import { sourceOf } from "../runtime/resources.js";
import { UploadSource } from "../source.js";
import { jsonText } from "./json.js";

/** How a file is made. */
export interface MakingOptions extends CallOptions {
  /** `"a4"` unless set. */
  paper?: "a4" | "letter";
  limits?: Limits;
}

/** A file that now lies in the workspace. */
export interface MadeFile {
  /** It differs from the one that was asked for if that was taken. */
  path: string;
  mimeType: string;
  /** What a reader of the file should know, as sentences. */
  remarks: string;
  source: UploadSource;
}

/** @internal */
export function make(
  caller: Caller,
  sessionId: string,
  name: "createDocument" | "editPdf",
  request: object,
  options: MakingOptions,
): Promise<MadeFile> {
  const json = jsonText(request);
  return caller.call("model", options, async ({ making }) => {
    const { file, ...made } = await making[name](sessionId, json, toProperties(options));
    return { ...made, source: UploadSource.from(sourceOf(file)) };
  });
}
