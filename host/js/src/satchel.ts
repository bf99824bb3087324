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

/** Stores, and the settings that hold unless a call gives its own. */
export interface SatchelOptions
  extends Stores,
    RouteOptions,
    Omit<ProcessingOptions, "pages" | "password"> {
  /** Replaces the built-ins, unless it includes `...builtins()`. */
  preprocessors?: Preprocessor[];
  /** TrueType or OpenType files, for drawing text whose own font is not in its file. */
  fonts?: FileInput[];
  /** The types that may be uploaded, such as `["application/pdf", "image/*"]`. All, unless given. */
  allowedTypes?: string[];
  /** The tools that are offered. Unless set, all. */
  tools?: ToolChoice["tools"];
  /** Of files that are made. `"a4"` unless set. */
  paper?: MakingOptions["paper"];
  /** Overrides entries of the providers' table of limits. */
  providers?: ProviderLimits;
  /** Adds rows for adapters and models to that table. */
  models?: ModelRows;
  /**
   * Must see to it, durably, that `runDue` is called at `at` (epoch milliseconds) or soon after.
   * It need keep only the earliest time. Without it, Satchel uses timers.
   */
  wake?: (at: number) => Awaitable<void>;
  /** Hears of faults that no caller does: in the background, or behind a 500. */
  onError?: (error: unknown) => void;
}

/** Uploads, documents and tools over one set of stores. */
export interface Satchel {
  /** A session exists from its first use. Its id matches `[A-Za-z0-9_-]{1,64}`. */
  session(sessionId: string): Session;
  /** Answers the routes under `/sessions/`. Needs the `authorize` option. */
  fetch(request: Request): Promise<Response>;
  /** Does the work that `wake` asked for, one slice of one upload at most, and calls `wake` if more is left. */
  runDue(options?: DueOptions): Promise<void>;
  /**
   * Runs the contract suite against the stores, and returns a sentence for each check that failed.
   * It works in sessions of its own and removes them, so the stores may be in use.
   */
  checkStores(): Promise<string[]>;
  /** Stops all work and waits for that. The next Satchel on these stores carries it on. */
  close(): Promise<void>;
}

/** Creates no instance yet, so it is cheap, and may stand in a Worker's global scope. */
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
