import {
  type FilePart,
  type Processed,
  type Progress,
  processed,
  reprocess,
  upload,
} from "satchel-wasm/client";

/** A larger file goes in parts, and is no upload until the last has come. */
const PART_BYTES = 8 << 20;

let nextKey = 0;

/** One file on its way into the next message. It is uploaded and read while the person types. */
export class Attachment {
  readonly key = nextKey++;
  stage: "uploading" | "reading" | "locked" | "ready" | "failed" = "uploading";
  /** Why it failed or is still locked, or what is missing from it. */
  notes: string[] = [];
  progress?: Progress;
  /** Whether a request is waiting out a network fault. */
  isRetrying = false;
  /** Set once the server has the file. */
  part?: FilePart;
  readonly #stop = new AbortController();
  #isWhole = true;
  #onLateArrival?: (part: FilePart) => void;

  /** `url` is the session's. */
  constructor(
    readonly name: string,
    private readonly url: string,
    private readonly onChange: () => void,
  ) {}

  async upload(file: File): Promise<void> {
    this.#isWhole = file.size <= PART_BYTES;
    try {
      const part = await upload(file, { ...this.#options(), partSize: PART_BYTES });
      if (this.#onLateArrival) this.#onLateArrival(part);
      else this.watch(part);
    } catch (error) {
      this.#fail(error);
    }
  }

  /** Follows an upload that the server has. */
  watch(part: FilePart): void {
    this.part = part;
    this.#read(processed(part, this.#options()), []);
  }

  unlock(password: string): void {
    if (!this.part) return;
    const reading = reprocess(this.part, { ...this.#options(), password });
    this.#read(reading, ["That password is wrong. Try again."]);
  }

  /** Stops following the file, and leaves it on the server. */
  close(): void {
    this.#stop.abort();
  }

  /** Calls `remove` with the upload, now or once it is known, unless none can come of it. */
  discard(remove: (part: FilePart) => void): void {
    const isAllSent = this.progress !== undefined && this.progress.done === this.progress.total;
    const mayArrive = isAllSent || (this.#isWhole && !this.isRetrying);
    // To cut the request off now could leave an upload whose id nobody knows.
    if (!this.part && mayArrive) this.#onLateArrival = remove;
    else this.close();
    if (this.part) remove(this.part);
  }

  async #read(reading: Promise<Processed>, notesIfLocked: string[]): Promise<void> {
    this.#set({ stage: "reading", notes: [], progress: undefined });
    try {
      const { status, error, warnings } = await reading;
      const notes = warnings.map(({ message }) => message);
      if (status === "ready") this.#set({ stage: "ready", notes });
      else if (error?.code === "encrypted") this.#set({ stage: "locked", notes: notesIfLocked });
      else this.#set({ stage: "failed", notes: [error?.message ?? "The file was removed."] });
    } catch (error) {
      this.#fail(error);
    }
  }

  /** Network faults are waited out, so this is a refusal. */
  #fail(error: unknown): void {
    this.#set({ stage: "failed", notes: [(error as Error).message] });
  }

  #options() {
    return {
      url: this.url,
      signal: this.#stop.signal,
      retries: Infinity,
      onProgress: (progress: Progress) => this.#set({ progress }),
      onRetrying: (isRetrying: boolean) => this.#set({ isRetrying }),
    };
  }

  #set(change: Partial<Attachment>): void {
    Object.assign(this, change);
    this.onChange();
  }
}
