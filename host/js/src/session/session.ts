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

/** One conversation's files. The object holds no state, so it is cheap to make anew. */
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
   * Copies a history (or one message) with its references replaced by what the provider takes,
   * within its limits. Name the provider SDK's type as `Result` to pass the answer on.
   */
  async forModel<Result = unknown[]>(history: object, options: ModelOptions): Promise<Result> {
    return (await collect<Result>((output) => this.#forModel(history, options, output))).json;
  }

  /** `forModel` as streamed JSON, which holds no file in memory. Read it to its end or cancel it. */
  forModelStream(history: object, options: ModelOptions): ReadableStream<Uint8Array> {
    return outputStream(options?.signal, (output, signal) =>
      this.#forModel(history, { ...options, signal }, output),
    );
  }

  /** Writes Markdown, or a query's whole result, as the type that the path's ending names. */
  async createDocument(
    request: ToolInputs["create_document"],
    options: MakingOptions = {},
  ): Promise<MadeFile> {
    return make(this.#caller, this.id, "createDocument", request, options);
  }

  /** Joins, orders and turns pages of PDFs and pictures, and fills forms. */
  async editPdf(
    request: ToolInputs["edit_pdf"] & { path: string },
    options: MakingOptions = {},
  ): Promise<MadeFile> {
    return make(this.#caller, this.id, "editPdf", request, options);
  }

  /** A user message in the provider's shape that holds the references and then the text. */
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
   * Copies the AI SDK's UI messages with each `data:` file stored as an upload and referred to as
   * `satchel:ID`. Their uploads are marked as used, and processed in the background.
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

  /** Reads a smooth-operator `send_message` frame, or its JSON, and stores its attachments. */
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

  /** Inlines the references in an AG-UI `RunAgentInput`. */
  inlineRun<Input extends object>(
    input: Input,
    options: InlineRunOptions = {},
  ): Promise<InlinedRun<Input>> {
    return inlineRun(this.#caller, this.id, input, options);
  }

  /** Stops the session's runs, which go on after `open`. Reading and erasing still work. */
  close(): Promise<void> {
    return this.#caller.call("quick", {}, ({ uploads }) => uploads.closeSession(this.id));
  }

  /** Reopens a closed session, and takes in the uploads that roj left in its folder. */
  open(): Promise<void> {
    return this.#caller.call("stream", {}, ({ uploads }) => uploads.openSession(this.id));
  }

  /** Copies the uploads, under the same ids, and the stored documents. Nothing is shared afterwards. */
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
