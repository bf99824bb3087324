import manifest from "../generated/manifest.js";
import type { Root } from "../generated/ocr/ocr.js";
import world from "../generated/ocr/world.js";
import type { Awaitable } from "./awaitable.js";
import { internalsOf, toResult } from "./builtins.js";
import { SatchelError, toSatchelError } from "./errors.js";
import type { Preprocessor } from "./preprocessor.js";
import { Call } from "./runtime/call.js";
import { platform } from "./runtime/platform.js";
import { Folder, Source } from "./runtime/resources.js";
import { runnerOf } from "./runtime/runner.js";
import { type FileInput, type RangeSource, toRangeSource } from "./source.js";

/** The files of the OCR models by their relative paths, such as `det.onnx` and `rec.onnx`. */
export type ModelFiles = Record<string, FileInput>;

/** The options of `ocr`. */
export interface OcrOptions {
  /**
   * [PP-OCR's models](ocr.md): the path of a folder on disk, the files, or a function that returns
   * them. The function is called for each scan, so that a Worker can open the files in the request
   * that reads them.
   */
  models: string | ModelFiles | (() => Awaitable<ModelFiles>);
}

/** The networks run inside the component. */
const accelerator = {
  load: () => undefined,
  run: () => [],
};

const run = runnerOf<Root>("ocr", world, { accelerator });

/**
 * Returns a preprocessor that reads the text in scans, photos and screenshots: `preprocessors:
 * [ocr({ models }), ...builtins()]`.
 */
export function ocr(options: OcrOptions): Preprocessor {
  const open = opener(options?.models);
  const { name, mimeTypes, roles } = manifest.ocr;
  return {
    name,
    mimeTypes: [...mimeTypes],
    roles: [...roles],
    async process(source, mimeType, context) {
      const { call: outer, stop, scope, properties } = internalsOf(context);
      const files = Object.entries(await open());
      const call = new Call(stop, (progress) => outer.notify(progress), outer);
      const read = ({ recognize }: Root) =>
        recognize.read(
          new Source(call, toRangeSource(source)),
          mimeType,
          files.map(([name]) => name),
          files.map(([, file]) => new Source(call, file)),
          properties,
          new Folder(call, scope),
        );
      return toResult(await outer.whileParsing(() => run(call, read)));
    },
  };
}

function opener(models: OcrOptions["models"]): () => Promise<Record<string, RangeSource>> {
  const { listFolder } = platform();
  const get = typeof models === "string" ? listFolder?.(models) : models;
  if (!get || !["function", "object"].includes(typeof get)) {
    const message =
      'ocr needs its models: { "det.onnx": file, "rec.onnx": file }, a function that returns that, or where there is a disk, a folder.';
    throw new SatchelError("invalid-argument", message);
  }
  return async () => {
    try {
      const files = Object.entries(typeof get === "function" ? await get() : get);
      return Object.fromEntries(files.map(([name, file]) => [name, toRangeSource(file)]));
    } catch (error) {
      throw toSatchelError(error, "storage");
    }
  };
}
