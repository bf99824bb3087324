import type { Caller } from "../engine.js";
import { type CallOptions, type Limits, toProperties } from "../options.js";
import { sourceOf } from "../runtime/resources.js";
import { UploadSource } from "../source.js";
import { jsonText } from "./json.js";

/** The options for making a file. */
export interface MakingOptions extends CallOptions {
  /** The page size. The default is `"a4"`. */
  paper?: "a4" | "letter";
  limits?: Limits;
}

/** A file that was made, and is now in the session's workspace. */
export interface MadeFile {
  /** Its path. That differs from the one you asked for if a file was already there. */
  path: string;
  mimeType: string;
  /** Sentences that say what a reader of the file should know. */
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
