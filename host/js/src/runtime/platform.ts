import { MIB } from "../bytes.js";
import { SatchelError } from "../errors.js";
import type { RangeSource } from "../source.js";

/**
 * The bounds that all Satchels and conversions of one process or isolate share.
 * [JavaScript](javascript.md) has their defaults.
 */
export interface RuntimeOptions {
  /**
   * The most WebAssembly memory for converting one file. A file that needs more fails as
   * `limit-exceeded`.
   */
  maxMemoryBytes: number;
  /**
   * The number of converters, each with such a memory. More than one helps only while a slow source
   * keeps one waiting.
   */
  maxConverters: number;
  /**
   * The number of uploads that are converted at once. One that only waits, as for your
   * preprocessor, counts against its own session alone.
   */
  maxRuns: number;
  /** The WebAssembly memory for all work other than parsing files. Calls take turns in it. */
  callMemoryBytes: number;
  /**
   * The memory that holds the state of calls while they wait. Once it is full, further calls queue.
   */
  waitingMemoryBytes: number;
  /** What one `convert` may hold in memory: its Markdown, members and pictures. */
  maxResultBytes: number;
  /**
   * The milliseconds that a call waits for the next 32 KiB of a body, or for the reader of a
   * stream.
   */
  bodyTimeoutMs: number;
  /**
   * In a browser, calls `download` until it has fetched a module, or gives up by throwing. Calls
   * that need the module wait meanwhile. Unless set, a download is tried four times in 3.5 s.
   */
  retryDownload?: <T>(download: () => Promise<T>) => Promise<T>;
}

/** For a Worker, whose requests share 128 MB. All its linear memory comes to 94 MiB at most. */
export const ISOLATE: RuntimeOptions = {
  maxMemoryBytes: 70 * MIB,
  maxConverters: 1,
  maxRuns: 2,
  callMemoryBytes: 24 * MIB,
  waitingMemoryBytes: 16 * MIB,
  maxResultBytes: 32 * MIB,
  bodyTimeoutMs: 60_000,
};

/** For a process or a browser tab. */
export const PROCESS: RuntimeOptions = {
  maxMemoryBytes: 512 * MIB,
  maxConverters: 2,
  maxRuns: 4,
  callMemoryBytes: 1024 * MIB,
  waitingMemoryBytes: 256 * MIB,
  maxResultBytes: 1024 * MIB,
  bodyTimeoutMs: 60_000,
};

/** What differs between runtimes. Each entry point of the package installs its own. */
export interface Platform {
  /** `path` is relative to `generated/`. */
  loadModule(path: string): Promise<WebAssembly.Module>;
  defaults: RuntimeOptions;
  /** Whether a stream or a store can be used only by the request or object that it came from. */
  bindsIoToRequests?: boolean;
  /** Whether the bundle was made without it. */
  lacksWorkbench?: boolean;
  /** Lists the files in a folder on disk at once, and returns what opens them. */
  listFolder?(path: string): () => Promise<Record<string, RangeSource>>;
  /** Makes a response keep its `content-length`. */
  withLength?(body: ReadableStream<Uint8Array>, length: number): ReadableStream<Uint8Array>;
}

let installed: Platform | undefined;
const overrides: Partial<RuntimeOptions> = {};

export function installPlatform(platform: Platform): void {
  installed ??= platform;
}

export function platform(): Platform {
  if (installed) return installed;
  throw new SatchelError("unavailable", 'Import "satchel-wasm" itself, not a file inside it.');
}

export function runtimeOptions(): RuntimeOptions {
  return { ...platform().defaults, ...overrides };
}

/**
 * Sets how much memory Satchel may use, and how much it does at once, in this process or isolate.
 * Call it before the first conversion, since memory that exists already keeps its cap.
 */
export function configureRuntime(options: Partial<RuntimeOptions>): void {
  for (const [name, value] of Object.entries(options)) {
    const isValid =
      name === "retryDownload"
        ? typeof value === "function"
        : name in PROCESS && Number(value) >= 1;
    if (!isValid) {
      throw new SatchelError("invalid-argument", `${name}: ${value} is not a runtime option.`);
    }
  }
  Object.assign(overrides, options);
}
