import type * as wit from "../../generated/files/interfaces/exports/satchel-files-transfer.js";
import { quietly } from "../awaitable.js";
import type { Caller } from "../engine.js";
import { defined, toNumber } from "../outcome.js";
import { collect, jsonText, lendSink } from "./json.js";
import { stringify } from "./stringify.js";
import { callTool, type ToolOptions, type ToolResult } from "./tools.js";

/** An image of a turn, which goes to the model. */
export interface TurnImage {
  /** `file://.images/...` for one that came as data, else the URL as it came. */
  url: string;
  detail?: string;
}

/** A file of a turn, which is for tools and never goes to the model. */
export interface TurnFile {
  /** Made safe. */
  name: string;
  mimeType?: string;
  /** Where a `data:` file landed in `session.files`. */
  path?: string;
  size?: number;
  /** An `https:` URL, which is not fetched. */
  url?: string;
}

/** Something in a frame that was left out. */
export interface Dropped {
  /** Such as `images`, `files[2]` or `images[0].detail`. */
  field: string;
  reason: string;
}

/** One turn of smooth-operator's protocol, from `send_message` to `eventual_response`. */
export class Turn {
  /** The plain text, for retrieval. */
  readonly text: string;
  /** The user message. Its images are references, which `forModel` resolves. */
  readonly message: { role: "user"; content: string | unknown[] };
  readonly images: TurnImage[];
  readonly files: TurnFile[];
  /** The malformed entries of the frame; after `finish`, also sent files that were lost. */
  readonly dropped: Dropped[];
  /** The directive slot. Any tool may overwrite it; `send_file` adds to the files listed there. */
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

  /** Runs one of Satchel's tools. Calls take turns, so that parallel `send_file`s lose no file. */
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

  /** Copies an `eventual_response` frame with the directive in it, and empties the slot. */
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
