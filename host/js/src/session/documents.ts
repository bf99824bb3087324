import type { Caller } from "../engine.js";
import { type CallOptions, type ProcessingOptions, toProperties } from "../options.js";
import { type FileInput, toRangeSource } from "../source.js";
import { checkSessionId } from "../stores/paths.js";
import { JsonSink, jsonSource, lendSink, lendSource } from "./json.js";
import type { FormatOptions, Reference } from "./model.js";

/** How a document is stored. */
export interface StoreOptions
  extends CallOptions,
    Pick<ProcessingOptions, "pages" | "password" | "limits"> {
  filename?: string;
  mimeType?: string;
}

/** How the files in messages are stored. The format decides the shape of a line about one. */
export interface StoreMessagesOptions extends FormatOptions, CallOptions {
  /** Whether the messages are a preamble, in which a document is refused. */
  preamble?: boolean;
}

/** Keeps files for the model out of the log: a small reference stands in for each. */
export class Documents {
  readonly #caller: Caller;
  readonly #sessionId: string;

  /** @internal */
  constructor(caller: Caller, sessionId: string) {
    this.#caller = caller;
    this.#sessionId = sessionId;
  }

  /**
   * Stores a file under its hash. A PDF is repaired or decrypted first. One that cannot be, and
   * any file that is neither PDF nor image, is stored as its Markdown.
   */
  async store(file: FileInput, options: StoreOptions = {}): Promise<Reference> {
    const source = toRangeSource(file);
    const { filename = source.name, mimeType = source.type || undefined } = options;
    const properties = toProperties({ ...options, filename, mimeType });
    const reference = await this.#caller.call("model", options, ({ documents }, call) =>
      documents.storeFile(this.#sessionId, lendSource(call, source), properties),
    );
    return JSON.parse(reference);
  }

  /** Copies a message or an array of them, with each inline file stored and referred to. */
  async storeMessages<Messages extends object>(
    messages: Messages,
    options: StoreMessagesOptions = {},
  ): Promise<Messages> {
    const input = jsonSource(messages);
    const output = new JsonSink();
    await this.#caller.call("model", options, ({ documents }, call) =>
      documents.storeMessages(
        this.#sessionId,
        lendSource(call, input),
        toProperties(options),
        lendSink(call, output),
      ),
    );
    return output.parse();
  }

  /** Copies the stored files to another session, so that references resolve there too. */
  async fork(targetSessionId: string): Promise<void> {
    checkSessionId(targetSessionId);
    await this.#caller.call("stream", {}, ({ documents }) =>
      documents.fork(this.#sessionId, targetSessionId),
    );
  }
}
