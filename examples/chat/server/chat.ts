import {
  AIChatAgent,
  type ChatResponseResult,
  type OnChatMessageOptions,
} from "@cloudflare/ai-chat";
import type { Connection } from "agents";
import { builtins } from "satchel-wasm";
import { type SatchelAgentOptions, withSatchel } from "satchel-wasm/agents";
import { answer } from "./answer.js";
import { avif } from "./avif.js";
import { INTERRUPTED, STOPPED } from "./endings.js";
import type { Env } from "./env.js";
import { modelOf } from "./model.js";
import { ocr } from "./ocr.js";
import type { ChatState, Ending, Question } from "./protocol.js";
import { toMessage } from "./question.js";

/** The WebSocket close code that invites a client back. */
const CLOSE_TO_RESTART = 1012;

/** One person's chat. It alone writes the history, so a page that was offline cannot undo any. */
export class Chat extends withSatchel(AIChatAgent<Env, ChatState>) {
  override initialState: ChatState = { isAnswering: false, endings: {} };
  /** The first that is heard of the answer under way, since one fault brings on others. */
  #heard: { ending: Ending | undefined } | undefined;

  protected satchelOptions(): SatchelAgentOptions {
    return {
      bucket: this.env.BLOBS,
      preprocessors: [ocr(modelOf(this.env)), avif(this.env.IMAGES), ...builtins()],
      // The SDK holds a request in memory several times over, and an isolate has 128 MB.
      limits: { requestBudgetBytes: 8 << 20 },
      // The Worker lets only a chat's owner reach it.
      authorize: () => true,
    };
  }

  override onStart() {
    // The page's heartbeat, answered without waking the Agent.
    this.ctx.setWebSocketAutoResponse(new WebSocketRequestResponsePair("ping", "pong"));
    // No answer outlives a restart.
    this.setState({ ...this.state, isAnswering: false });
  }

  /** The SDK resumes an answer that is under way, but not one that ended while a page was away. */
  override onConnect(connection: Connection) {
    connection.send(JSON.stringify({ type: "cf_agent_chat_messages", messages: this.messages }));
  }

  override async onChatMessage(_onFinish: unknown, options?: OnChatMessageOptions) {
    this.#begin();
    return answer({
      env: this.env,
      files: this.files,
      messages: this.messages,
      baseUrl: `/agents/chat/${this.name}`,
      abortSignal: options?.abortSignal,
      onEnding: (ending) => {
        if (!options?.abortSignal?.aborted) this.#heard ??= { ending };
      },
    });
  }

  protected override onChatResponse({ status }: ChatResponseResult) {
    if (status === "aborted") this.#end(STOPPED);
    else this.#end(this.#heard ? this.#heard.ending : INTERRUPTED);
  }

  /** Stores a question and starts its answer. Returns false if it must wait for another answer. */
  async ask(question: Question): Promise<boolean> {
    if (this.messages.some(({ id }) => id === question.id)) return true;
    if (this.state.isAnswering) return false;
    await this.#answerAfter(() => this.persistMessages([...this.messages, toMessage(question)]));
    return true;
  }

  /** Answers the last question anew, unless its answer is whole. */
  async retryAnswer(): Promise<void> {
    const question = this.#lastQuestion();
    if (this.state.isAnswering || !question || !this.state.endings[question.id]) return;
    const answers = this.messages.slice(this.messages.indexOf(question) + 1);
    const ids = answers.map(({ id }) => id);
    await this.#answerAfter(() => this.sessions.session().deleteMessages(ids));
  }

  async stopAnswer(): Promise<void> {
    // Again and again, since an answer that is still being prepared has nothing to abort yet.
    do this.abortAllRequests();
    while (!(await this.waitUntilStable({ timeout: 100, pendingInteraction: () => false })));
    if (this.state.isAnswering) this.#end(STOPPED);
  }

  /** Returns once the files and the history are gone. The history goes last, as it shows the files. */
  async erase(): Promise<void> {
    await this.stopAnswer();
    await this.files.delete();
    this.resetTurnState();
    await this.sessions.session().clearMessages();
    // The SDK keeps the chunks of an answer for pages that reconnect.
    this._resumableStream.clearAll();
    this.setState(this.initialState);
    // Each open page then connects anew, and finds nothing.
    for (const connection of this.getConnections()) connection.close(CLOSE_TO_RESTART);
  }

  /** Changes the history, and leaves the answer to go on in the background. */
  async #answerAfter(change: () => Promise<void>): Promise<void> {
    const setAnswering = (isAnswering: boolean) => this.setState({ ...this.state, isAnswering });
    setAnswering(true);
    try {
      await change();
    } catch (error) {
      setAnswering(false);
      throw error;
    }
    this.#begin();
    this.saveMessages((messages) => [...messages]).catch((error) => {
      console.error(error);
      this.#end(INTERRUPTED);
    });
  }

  /** An answer counts as interrupted until it ends, so that a crash is explained too. */
  #begin(): void {
    this.#heard = undefined;
    this.#record(true, INTERRUPTED);
  }

  #end(ending: Ending | undefined): void {
    this.#record(false, ending);
  }

  #record(isAnswering: boolean, ending: Ending | undefined): void {
    const id = this.#lastQuestion()?.id ?? "";
    this.setState({ isAnswering, endings: { ...this.state.endings, [id]: ending } });
  }

  #lastQuestion() {
    return this.messages.findLast(({ role }) => role === "user");
  }
}
