import type { Caller } from "../engine.js";
import { type CallOptions, type ProcessingOptions, toProperties } from "../options.js";
import { type FileInput, toRangeSource } from "../source.js";
import { checkSessionId } from "../stores/paths.js";
import { JsonSink, jsonSource, lendSink, lendSource } from "./json.js";
import type { FormatOptions, Reference } from "./model.js";

/** The options of `Documents.store`. */
export interface StoreOptions
  extends CallOptions,
    Pick<ProcessingOptions, "pages" | "password" | "limits"> {
  filename?: string;
  mimeType?: string;
}

/**
 * The options of `Documents.storeMessages`. The format decides the shape of the note that replaces
 * a file which cannot be stored.
 */
export interface StoreMessagesOptions extends FormatOptions, CallOptions {
  /**
   * Whether the messages stand before the conversation, as a system prompt does. A document in them
   * is then refused.
   */
  preamble?: boolean;
}

/**
 * `session.documents`. It stores files for the model, so that your message log holds only a small
 * reference to each.
 */
export class Documents {
  readonly #caller: Caller;
  readonly #sessionId: string;

  /** @internal */
  constructor(caller: Caller, sessionId: string) {
    this.#caller = caller;
    this.#sessionId = sessionId;
  }

  /**
   * Stores a file under its hash, and returns the reference to put into a message. A PDF is
   * repaired or decrypted first. If that fails, or the file is neither a PDF nor an image, its
   * Markdown is stored instead.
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

  /**
   * Copies a message, or an array of them. Each file that they hold inline is stored, and replaced
   * by its reference.
   */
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
