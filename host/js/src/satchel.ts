import type { Awaitable } from "./awaitable.js";
import { builtins, checkPreprocessors } from "./builtins.js";
import { checkStores } from "./check-stores.js";
import { type DueOptions, Engine } from "./engine.js";
import { SatchelError } from "./errors.js";
import { type ProcessingOptions, toProperties } from "./options.js";
import type { Preprocessor } from "./preprocessor.js";
import { handleRequest, type RouteOptions } from "./routes.js";
import type { MakingOptions } from "./session/making.js";
import type { ModelRows, ProviderLimits } from "./session/model.js";
import { Session } from "./session/session.js";
import type { ToolChoice } from "./session/tools.js";
import { type FileInput, toRangeSource } from "./source.js";
import type { Stores } from "./stores/types.js";

/**
 * The options of `createSatchel`: the stores, and the settings that hold unless a call gives its
 * own.
 */
export interface SatchelOptions
  extends Stores,
    RouteOptions,
    Omit<ProcessingOptions, "pages" | "password"> {
  /** Your own preprocessors. They replace the built-in ones, unless you add `...builtins()`. */
  preprocessors?: Preprocessor[];
  /** TrueType or OpenType files, for drawing text whose own font is not in its file. */
  fonts?: FileInput[];
  /** The types that may be uploaded, such as `["application/pdf", "image/*"]`. All, unless given. */
  allowedTypes?: string[];
  /** The tools that are offered to the model. All, unless given. */
  tools?: ToolChoice["tools"];
  /** The page size of the files that the tools make. The default is `"a4"`. */
  paper?: MakingOptions["paper"];
  /** Overrides what Satchel assumes that a provider accepts. */
  providers?: ProviderLimits;
  /** Says what further adapters and models accept. */
  models?: ModelRows;
  /**
   * Schedules background work, on hosts where a timer would not last. It must arrange, in a way
   * that survives a restart, that `runDue` is called at `at` (epoch milliseconds) or soon after.
   * Only the earliest time needs to be kept. Without it, Satchel uses timers.
   */
  wake?: (at: number) => Awaitable<void>;
  /**
   * Is told of errors that reach no caller: those in the background, and those behind a response
   * with the status 500. The default is `console.error`.
   */
  onError?: (error: unknown) => void;
}

/** Uploads, documents and tools on one set of stores. `createSatchel` makes one. */
export interface Satchel {
  /**
   * Returns the session with this id, which must match `[A-Za-z0-9_-]{1,64}`. A session exists from
   * its first use.
   */
  session(sessionId: string): Session;
  /**
   * Answers a request to the [routes](routes.md) under `/sessions/`. It needs the option
   * `authorize`.
   */
  fetch(request: Request): Promise<Response>;
  /**
   * Does the background work that `wake` asked for: one slice of one upload, or with `forMs` as
   * many as begin in that time. It calls `wake` again if work is left.
   */
  runDue(options?: DueOptions): Promise<void>;
  /**
   * Tests that the stores behave as Satchel needs, and returns a sentence for each check that
   * failed. It works in sessions of its own and removes them, so the stores may be in use.
   */
  checkStores(): Promise<string[]>;
  /**
   * Stops all work, and waits until it has stopped. The next Satchel on these stores finishes it.
   */
  close(): Promise<void>;
}

/**
 * Creates a Satchel on the given stores. It loads no WebAssembly yet, so it is cheap, and may be
 * called in a Worker's global scope.
 */
export function createSatchel(options: SatchelOptions): Satchel {
  if (!options?.workspace || !options.journal) {
    throw new SatchelError(
      "invalid-argument",
      "Satchel needs stores: createSatchel({ ...memoryStores() }).",
    );
  }
  const { workspace, journal, blobs, wake, onError = console.error } = options;
  const { images, inlineMembers, processingTimeoutMs, limits, allowedTypes, providers } = options;
  const engine = new Engine({
    stores: { workspace, journal, blobs, close: () => options.close?.() },
    preprocessors: checkPreprocessors(options.preprocessors ?? builtins()),
    fonts: (options.fonts ?? []).map(toRangeSource),
    settings: toProperties({
      images,
      inlineMembers,
      encoding: options.encoding,
      hiddenText: options.hiddenText,
      revisions: options.revisions,
      processingTimeoutMs,
      limits,
      allowedTypes,
      tools: options.tools,
      paper: options.paper,
      providers,
      models: options.models,
      cors: options.cors,
    }),
    wake,
    onError,
  });
  return {
    session: (sessionId) => new Session(engine, sessionId),
    fetch: (request) => handleRequest(engine, options, request),
    runDue: (options) => engine.runDue(options),
    checkStores: () => checkStores(engine),
    close: () => engine.close(),
  };
}
