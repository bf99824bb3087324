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

/** Unlike an upload, a conversion has `images` off and `inlineMembers` on unless they are set. */
export interface ConvertOptions extends ProcessingOptions, CallOptions {
  /** The bytes decide the type. The name and the declared type break ties, as for CSV. */
  filename?: string;
  mimeType?: string;
  /** Replaces the built-ins, unless it includes `...builtins()`. */
  preprocessors?: Preprocessor[];
}

/** What was made of a file. */
export interface Conversion {
  markdown: string;
  /** The type that the bytes showed. */
  mimeType: string;
  /** Pages or slides in the whole file. */
  pages?: number;
  capabilities: Capabilities;
  /** Held in memory. Links in the Markdown name their paths. */
  artifacts: (Artifact & { source: UploadSource })[];
  warnings: Warning[];
  stats: Stats;
  /** The blocks of the Markdown, each with its page and boxes. */
  blocks(options?: CallOptions): AsyncGenerator<Block, void>;
  chunks(options?: ChunkOptions): AsyncGenerator<Chunk, void>;
  /** Each place where a quotation stands, whatever its case, spacing and hyphens. */
  locate(quote: string, options?: CallOptions): Promise<Location[]>;
}

/** Converts one file to Markdown, with no session. A file that fails throws a `SatchelError`. */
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
