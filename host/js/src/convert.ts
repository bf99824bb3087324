import { after } from "./awaitable.js";
import {
  type Block,
  type Chunk,
  type ChunkOptions,
  itemsOf,
  type Location,
  locationsOf,
  type ReadPage,
} from "./blocks.js";
import { builtins, checkPreprocessors, isBuiltin } from "./builtins.js";
import { type CallOptions, type ProcessingOptions, toProperties } from "./options.js";
import {
  type Artifact,
  type Capabilities,
  defined,
  toArtifact,
  toCapabilities,
  type Warning,
} from "./outcome.js";
import type { Preprocessor } from "./preprocessor.js";
import { loadConverter } from "./runtime/converter.js";
import { loadFiles, runFiles } from "./runtime/files.js";
import { runtimeOptions } from "./runtime/platform.js";
import { Folder, Source } from "./runtime/resources.js";
import type { Stats } from "./runtime/stats.js";
import { Scope } from "./scope.js";
import { type FileInput, type RangeSource, UploadSource } from "./source.js";
import { openFile, SCRATCH, scratchHost } from "./standalone.js";
import { MemoryWorkspace } from "./stores/memory.js";

/**
 * The options of `convert`. Two defaults differ from an upload's: `images` is off, and
 * `inlineMembers` is on.
 */
export interface ConvertOptions extends ProcessingOptions, CallOptions {
  /** The file's name. Its bytes decide its type, so the name only breaks ties, as for CSV. */
  filename?: string;
  /** The file's declared type, which also only breaks ties. */
  mimeType?: string;
  /** Your own preprocessors. They replace the built-in ones, unless you add `...builtins()`. */
  preprocessors?: Preprocessor[];
}

/** The result of `convert`. */
export interface Conversion {
  markdown: string;
  /** The file's type, as told from its bytes. */
  mimeType: string;
  /** The number of pages or slides in the whole file, even if only some were converted. */
  pages?: number;
  capabilities: Capabilities;
  /**
   * The files that the conversion wrote, held in memory. Links in the Markdown name their paths.
   */
  artifacts: (Artifact & { source: UploadSource })[];
  warnings: Warning[];
  stats: Stats;
  /** Yields the blocks of the Markdown, each with its page and its boxes there. */
  blocks(options?: CallOptions): AsyncGenerator<Block, void>;
  /** Yields the Markdown in chunks for a search index. */
  chunks(options?: ChunkOptions): AsyncGenerator<Chunk, void>;
  /** Finds each place of a quotation, ignoring case, spacing and hyphens. */
  locate(quote: string, options?: CallOptions): Promise<Location[]>;
}

/**
 * Converts one file to Markdown in memory, with no session and no stores. It throws a
 * `SatchelError` if the file cannot be converted.
 */
export async function convert(
  file: FileInput | ReadableStream<Uint8Array>,
  options: ConvertOptions = {},
): Promise<Conversion> {
  const started = Date.now();
  const input = await openFile(file, options);
  const {
    preprocessors,
    filename = input.name ?? "",
    images = false,
    inlineMembers = true,
    ...rest
  } = options;
  const properties = toProperties({
    ...rest,
    mimeType: rest.mimeType ?? (input.type || undefined),
    images,
    inlineMembers,
  });
  const workspace = new MemoryWorkspace(runtimeOptions().maxResultBytes);
  const list = checkPreprocessors(preprocessors ?? builtins());
  const onlyBuiltins = list.every(isBuiltin);
  const host = scratchHost(list, onlyBuiltins && input.synchronous === true && !options.signal);
  // Side by side, since compiling them is much of a first call. The call itself reports a failure.
  if (onlyBuiltins) await Promise.allSettled([loadFiles(), loadConverter(host.mayBlock)]);
  const reading = { reads: 0, bytesRead: 0 };
  const { mimeType, outcome, cost } = await runFiles(
    host,
    { lane: onlyBuiltins ? "convert" : "preprocess" },
    options,
    async ({ pipeline }, call) => {
      const source = new Source(call, counted(input, reading));
      const folder = new Folder(call, new Scope(workspace, SCRATCH));
      const { mimeType, outcome } = await pipeline.convert(
        source,
        String(filename),
        properties,
        folder,
      );
      if (outcome.tag === "err") throw outcome.val;
      return { mimeType, outcome: outcome.val, cost: call.cost };
    },
  );
  const artifacts = outcome.artifacts.map((artifact) => ({
    ...toArtifact(artifact),
    source: UploadSource.from(workspace.open(SCRATCH, artifact.path)),
  }));
  const conversion = defined({
    markdown: (await artifacts.find(({ role }) => role === "content")?.source.text()) ?? "",
    mimeType,
    pages: outcome.pages,
    capabilities: toCapabilities(outcome.capabilities),
    artifacts,
    warnings: outcome.warnings,
    stats: { ...cost, ...reading, elapsedMs: Date.now() - started },
  });
  return withBlocks(conversion, workspace);
}

/** The methods are not enumerable, so that the result can still be cloned and compared. */
function withBlocks<T extends object>(conversion: T, workspace: MemoryWorkspace) {
  const read: ReadPage = (view, properties, options) =>
    runFiles(scratchHost([], !options.signal), { lane: "quick" }, options, ({ blocks }, call) =>
      blocks.readFolder(new Folder(call, new Scope(workspace, SCRATCH)), view, properties),
    );
  const methods: Pick<Conversion, "blocks" | "chunks" | "locate"> = {
    blocks: (options = {}) => itemsOf(read, "blocks", options),
    chunks: (options = {}) => itemsOf(read, "chunks", options),
    locate: (quote, options = {}) => locationsOf(read, quote, options),
  };
  for (const [name, value] of Object.entries(methods))
    Object.defineProperty(conversion, name, { value });
  return conversion as T & typeof methods;
}

function counted(source: RangeSource, reading: { reads: number; bytesRead: number }): RangeSource {
  const count = (bytes: Uint8Array) => {
    reading.reads++;
    reading.bytesRead += bytes.length;
    return bytes;
  };
  const range = (offset: number, length: number) => after(source.range(offset, length), count);
  return { size: source.size, localPath: source.localPath, range };
}
