import type * as wit from "../../generated/files/interfaces/exports/satchel-files-transfer.js";
import { quietly } from "../awaitable.js";
import type { Caller } from "../engine.js";
import { defined, toNumber } from "../outcome.js";
import { collect, jsonText, lendSink } from "./json.js";
import { stringify } from "./stringify.js";
import { callTool, type ToolOptions, type ToolResult } from "./tools.js";

/** An image that came with a turn. It goes to the model. */
export interface TurnImage {
  /** `file://.images/...` for an image that came as data, and otherwise the URL as it came. */
  url: string;
  detail?: string;
}

/** A file that came with a turn. It is meant for tools, and never goes to the model. */
export interface TurnFile {
  /** Its name, changed if need be so that it is safe in a path. */
  name: string;
  mimeType?: string;
  /** Its path in `session.files`, if it came as a `data:` URL. */
  path?: string;
  size?: number;
  /** Its `https:` URL, if it came as one. Satchel does not fetch it. */
  url?: string;
}

/** A part of a frame that was left out, and why. */
export interface Dropped {
  /** Such as `images`, `files[2]` or `images[0].detail`. */
  field: string;
  reason: string;
}

/**
 * One turn of the [smooth-operator protocol](protocols.md#smooth-operator), from `send_message` to
 * `eventual_response`. `Session.beginTurn` starts one.
 */
export class Turn {
  /** The person's plain text, for use in retrieval. */
  readonly text: string;
  /** The user message. Its images are references, which `forModel` resolves. */
  readonly message: { role: "user"; content: string | unknown[] };
  readonly images: TurnImage[];
  readonly files: TurnFile[];
  /**
   * The entries of the frame that were malformed. After `finish`, it also lists sent files that
   * were lost.
   */
  readonly dropped: Dropped[];
  /**
   * The directive that `finish` puts into the response. Any tool may overwrite it; `send_file` adds
   * to the files listed there.
   */
  directive: unknown;
  readonly #caller: Caller;
  readonly #sessionId: string;
  #lastTool: Promise<void> = Promise.resolve();

  /** @internal */
  constructor(caller: Caller, sessionId: string, turn: wit.Turn) {
    this.#caller = caller;
    this.#sessionId = sessionId;
    this.text = turn.text;
    this.message = JSON.parse(turn.message);
    this.images = turn.images.map(defined);
    this.files = turn.files.map((file) => defined({ ...file, size: toNumber(file.size) }));
    this.dropped = turn.dropped;
  }

  /**
   * Runs one of Satchel's tools, with `send_file` delivering through the directive. Calls run one
   * after another, so that parallel ones lose no file.
   */
  callTool(name: string, input: unknown, options: ToolOptions = {}): Promise<ToolResult> {
    const running = this.#lastTool.then(async () => {
      const withSlot = { ...options, delivery: "directive" as const, directive: this.#slot() };
      const { result, directive } = await callTool(
        this.#caller,
        this.#sessionId,
        name,
        input,
        withSlot,
      );
      if (directive !== undefined) this.directive = JSON.parse(directive);
      return result;
    });
    this.#lastTool = quietly(() => running);
    return running;
  }

  /** Copies an `eventual_response` frame with the directive in it, and clears `directive`. */
  async finish<Frame extends object>(response: Frame): Promise<Frame> {
    await this.#lastTool;
    const frame = jsonText(response);
    const slot = this.#slot();
    const { json, answer: lost } = await collect<Frame, Dropped[]>((output) =>
      this.#caller.call("model", {}, ({ transfer }, call) =>
        transfer.finishTurn(this.#sessionId, frame, slot, lendSink(call, output)),
      ),
    );
    this.dropped.push(...lost);
    this.directive = undefined;
    return json;
  }

  #slot(): string | undefined {
    return this.directive === undefined ? undefined : stringify(this.directive);
  }
}
