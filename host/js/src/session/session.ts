import type { Caller, Engine } from "../engine.js";
import { type Folder, folderOf } from "../folder.js";
import { type CallOptions, type Limits, toProperties } from "../options.js";
import { type Output, outputStream } from "../runtime/streams.js";
import { Scope } from "../scope.js";
import { checkSessionId } from "../stores/paths.js";
import { type InlinedRun, type InlineRunOptions, inlineRun } from "./ag-ui.js";
import { optionalText } from "./arguments.js";
import { Documents } from "./documents.js";
import { collect, JsonSink, jsonSource, lendSink, lendSource } from "./json.js";
import { type MadeFile, type MakingOptions, make } from "./making.js";
import { type FormatOptions, type ModelOptions, type Reference, toFileReport } from "./model.js";
import { stringify } from "./stringify.js";
import { type ToolInputs, Tools } from "./tools.js";
import { Turn } from "./turn.js";
import type { UploadOptions } from "./upload-input.js";
import { Uploads } from "./uploads.js";

/**
 * The files of one conversation. Get it from `Satchel.session`; the object holds no state, so you
 * need not keep it.
 */
export class Session {
  readonly id: string;
  readonly uploads: Uploads;
  readonly documents: Documents;
  readonly tools: Tools;
  /** The session's workspace, where the agent's own tools read and write. */
  readonly files: Folder;
  readonly #engine: Engine;
  readonly #caller: Caller;

  /** @internal */
  constructor(engine: Engine, id: string) {
    this.#engine = engine;
    this.id = checkSessionId(id);
    this.#caller = engine.callerFor(id);
    this.uploads = new Uploads(this.#caller, id);
    this.documents = new Documents(this.#caller, id);
    this.tools = new Tools(this.#caller, id);
    this.files = folderOf(new Scope(engine.host.stores.workspace, id));
  }

  /**
   * Prepares a history, or one message, for the model. It returns a copy in which each reference is
   * replaced by the file, in a form that the provider accepts and within its limits. Give the
   * provider SDK's message type as `Result` to pass the copy straight on.
   */
  async forModel<Result = unknown[]>(history: object, options: ModelOptions): Promise<Result> {
    return (await collect<Result>((output) => this.#forModel(history, options, output))).json;
  }

  /**
   * Like `forModel`, but streams the JSON, so that no file is held in memory. Read the stream to
   * its end, or cancel it.
   */
  forModelStream(history: object, options: ModelOptions): ReadableStream<Uint8Array> {
    return outputStream(options?.signal, (output, signal) =>
      this.#forModel(history, { ...options, signal }, output),
    );
  }

  /**
   * Writes Markdown, or the whole result of an SQL query, to a file of the type that the path's
   * ending names. It is the tool [`create_document`](reference.md#create_document), for your own
   * code.
   */
  async createDocument(
    request: ToolInputs["create_document"],
    options: MakingOptions = {},
  ): Promise<MadeFile> {
    return make(this.#caller, this.id, "createDocument", request, options);
  }

  /**
   * Joins, orders and turns pages of PDFs and pictures, and fills forms. It is the tool
   * [`edit_pdf`](reference.md#edit_pdf), for your own code.
   */
  async editPdf(
    request: ToolInputs["edit_pdf"] & { path: string },
    options: MakingOptions = {},
  ): Promise<MadeFile> {
    return make(this.#caller, this.id, "editPdf", request, options);
  }

  /**
   * Builds a user message in the provider's shape, which holds the references and then the text.
   */
  async userMessage<Message = object>(
    text: string | undefined,
    references: Reference[],
    options: FormatOptions,
  ): Promise<Message> {
    const checked = optionalText(text, "The text");
    const items = references.map(stringify);
    const message = await this.#caller.call("quick", {}, ({ messages }) =>
      messages.userMessage(checked, items, toProperties(options)),
    );
    return JSON.parse(message);
  }

  /**
   * Copies the AI SDK's UI messages. Each file with a `data:` URL is stored as an upload, and gets
   * the URL `satchel:ID`. These uploads are marked as used, and are converted in the background.
   */
  async ingest<Messages extends object>(
    uiMessages: Messages,
    options: Omit<UploadOptions, "wait" | "messageId" | "idempotencyKey"> = {},
  ): Promise<{ messages: Messages; uploadIds: string[] }> {
    const input = jsonSource(uiMessages);
    const output = new JsonSink();
    const uploadIds = await this.#caller.call("model", options, ({ messages }, call) =>
      messages.ingest(
        this.id,
        lendSource(call, input),
        toProperties(options),
        lendSink(call, output),
      ),
    );
    return { messages: output.parse(), uploadIds };
  }

  /**
   * Starts a turn of the [smooth-operator protocol](protocols.md#smooth-operator): it reads a
   * `send_message` frame, or its JSON, and stores the attachments.
   */
  async beginTurn(
    frame: object | string,
    options: CallOptions & { limits?: Limits } = {},
  ): Promise<Turn> {
    const input = jsonSource(frame);
    const turn = await this.#caller.call("model", options, ({ transfer }, call) =>
      transfer.beginTurn(this.id, lendSource(call, input), toProperties(options)),
    );
    return new Turn(this.#caller, this.id, turn);
  }

  /** Replaces the references in an AG-UI `RunAgentInput` by the files' contents. */
  inlineRun<Input extends object>(
    input: Input,
    options: InlineRunOptions = {},
  ): Promise<InlinedRun<Input>> {
    return inlineRun(this.#caller, this.id, input, options);
  }

  /**
   * Stops converting this session's uploads, and refuses new ones, until `open` is called. Reading
   * and erasing still work.
   */
  close(): Promise<void> {
    return this.#caller.call("quick", {}, ({ uploads }) => uploads.closeSession(this.id));
  }

  /**
   * Reopens a closed session. It also takes over the uploads that [roj](roj.md) left in the
   * session's folder.
   */
  open(): Promise<void> {
    return this.#caller.call("stream", {}, ({ uploads }) => uploads.openSession(this.id));
  }

  /**
   * Copies the uploads, under the same ids, and the stored documents to a new session. The two
   * share nothing afterwards.
   */
  async fork(newSessionId: string): Promise<Session> {
    const copy = new Session(this.#engine, newSessionId);
    await this.#caller.call("stream", {}, ({ uploads }) => uploads.forkSession(this.id, copy.id));
    return copy;
  }

  /** Erases the session's uploads, blobs, folder and logs, and returns once they are gone. */
  delete(): Promise<void> {
    return this.#caller.call("stream", {}, ({ uploads }) => uploads.deleteSession(this.id));
  }

  async #forModel(history: object, options: ModelOptions = {}, output: Output): Promise<void> {
    const input = jsonSource(history);
    const reports = await this.#caller.call("model", options, ({ messages }, call) =>
      messages.forModel(
        this.id,
        lendSource(call, input),
        toProperties(options),
        lendSink(call, output),
      ),
    );
    options.onReport?.(reports.map(toFileReport));
  }
}
