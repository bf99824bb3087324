import type { Awaitable } from "../awaitable.js";
import type { Progress, Properties } from "../options.js";
import type { Preprocessor } from "../preprocessor.js";
import type { RangeSource } from "../source.js";
import type { Stores } from "../stores/types.js";
import { Call } from "./call.js";
import type { Run, Runs } from "./runs.js";
import type { Stop } from "./stop.js";

/** All that the imports of the `files` component reach. Instances serve any host in turn. */
export interface Host {
  readonly stores: Stores;
  readonly preprocessors: readonly Preprocessor[];
  readonly fonts: readonly RangeSource[];
  readonly settings: Properties;
  readonly runs: Runs;
  /** Ends every call. */
  readonly closing: Stop;
  /** Whether the converter may keep the thread, since nothing that it reaches would wait. */
  readonly mayBlock?: boolean;
  wake(at: number): Awaitable<void>;
}

/** A call into the `files` component. */
export class FilesCall extends Call {
  readonly host: Host;
  readonly #ownStop: Stop;
  #run: Run | undefined;

  constructor(host: Host, stop: Stop, onProgress?: (progress: Progress) => void) {
    super(stop, onProgress);
    this.host = host;
    this.#ownStop = stop;
  }

  /** While the call holds a run, it stops with that run and reports to it. */
  hold(run: Run | undefined): void {
    this.#run = run;
    this.stop = run?.stop ?? this.#ownStop;
  }

  /** Waits for something that takes none of the run's turn, if the call holds one. */
  whileWaiting<T>(answer: Promise<T>): Promise<T> {
    return this.#run?.turn.whileWaiting(answer) ?? answer;
  }

  whileParsing<T>(parse: () => Promise<T>): Promise<T> {
    return this.#run?.turn.whileParsing(parse) ?? parse();
  }

  override notify(progress: Progress): void {
    super.notify(progress);
    this.#run?.report(progress);
  }
}
