import { quietly } from "../awaitable.js";
import {
  type Block,
  type Chunk,
  type ChunkOptions,
  itemsOf,
  type Location,
  locationsOf,
  type MemberOptions,
  type ReadPage,
} from "../blocks.js";
import type { Caller } from "../engine.js";
import { streamOf } from "../folder.js";
import { type CallOptions, type ProcessingOptions, toProperties } from "../options.js";
import type { Files } from "../runtime/files.js";
import { Reader, sourceOf } from "../runtime/resources.js";
import { Body } from "../runtime/streams.js";
import { type FileInput, UploadSource } from "../source.js";
import { count, optionalText, text } from "./arguments.js";
import { type Parts, toParts, toUpload, type Upload } from "./upload.js";
import {
  type FileInfo,
  idOf,
  idsOf,
  type ListOptions,
  type StoredFile,
  toFileInfo,
  type UploadOptions,
  type UploadRef,
} from "./upload-input.js";

/** Uploads that one call of `list` fetches at a time. */
const PAGE_LENGTH = 100;

/**
 * `session.uploads`: the files that people have uploaded. A file that cannot be converted throws no
 * error here; its upload gets the status `failed`.
 */
export class Uploads {
  readonly #caller: Caller;
  readonly #sessionId: string;

  /** @internal */
  constructor(caller: Caller, sessionId: string) {
    this.#caller = caller;
    this.#sessionId = sessionId;
  }

  /**
   * Streams a file into the session and converts it. It returns once the upload is ready or has
   * failed.
   */
  async add(
    file: FileInput | ReadableStream<Uint8Array>,
    options: UploadOptions & Partial<FileInfo> = {},
  ): Promise<Upload> {
    const source = file instanceof ReadableStream ? undefined : UploadSource.from(file);
    const {
      filename = source?.name ?? "file",
      mimeType = source?.type,
      size = source?.size,
      sha256,
      wait,
      ...rest
    } = options;
    const info = toFileInfo({ filename, mimeType, size, sha256 });
    const body = new Body(streamOf(source ?? file));
    const added = await this.#caller.call("stream", rest, ({ uploads }, call) =>
      uploads.add(this.#sessionId, info, new Reader(call, body), toProperties(rest)),
    );
    try {
      return await this.#waitIfWanted(toUpload(added), options);
    } catch (error) {
      // The caller never learnt the id, so nobody else could remove the upload. But with a key, it
      // may be that of an earlier call.
      if (options.signal?.aborted && !options.idempotencyKey) {
        const cancel = ({ cancellation }: Files) =>
          cancellation.cancelUpload(this.#sessionId, added.uploadId);
        await quietly(() => this.#caller.call("quick", {}, cancel));
      }
      throw error;
    }
  }

  /**
   * Like `add`, for a file that is already in the blob store. The upload then owns the blob, so
   * erasing the upload erases it too.
   */
  async registerStored(file: StoredFile, options: UploadOptions = {}): Promise<Upload> {
    const { wait: _, ...rest } = options;
    const info = toFileInfo(file);
    const blobRef = text(file.blobRef, "blobRef");
    const upload = await this.#caller.call("quick", rest, ({ uploads }) =>
      uploads.registerStored(this.#sessionId, info, blobRef, toProperties(rest)),
    );
    return this.#waitIfWanted(toUpload(upload), options);
  }

  /**
   * Waits until an upload is ready or has failed. If nothing else is converting it, this call does.
   */
  async process(upload: UploadRef, { signal, onProgress }: CallOptions = {}): Promise<Upload> {
    const owner = { sessionId: this.#sessionId, uploadId: idOf(upload) };
    const unwatch = this.#caller.host.runs.watch(owner, (progress) =>
      quietly(() => onProgress?.(progress)),
    );
    const processing = this.#caller.call("run", { signal }, ({ uploads }) =>
      uploads.process(owner.sessionId, owner.uploadId),
    );
    return toUpload(await processing.finally(unwatch));
  }

  /** Converts a ready or failed upload again, with other options such as `password`. */
  async reprocess(
    upload: UploadRef,
    options: ProcessingOptions & CallOptions & Pick<UploadOptions, "wait"> = {},
  ): Promise<Upload> {
    const { wait: _, ...rest } = options;
    const queued = await this.#callOn(upload, (uploads, ...ids) =>
      uploads.reprocess(...ids, toProperties(rest)),
    );
    return this.#waitIfWanted(toUpload(queued), options);
  }

  /** Returns an upload as it is now. It fails as `not-found` if there is none. */
  async get(upload: UploadRef): Promise<Upload> {
    return toUpload(await this.#callOn(upload, (uploads, ...ids) => uploads.get(...ids)));
  }

  /** Lists the uploads that are not deleted, oldest first. */
  async list(options: ListOptions = {}): Promise<Upload[]> {
    const { pending, after, brief, limit = Number.POSITIVE_INFINITY } = options;
    const all: Upload[] = [];
    let next = after;
    do {
      const query = toProperties({
        pending,
        brief,
        after: next,
        limit: Math.min(limit - all.length, PAGE_LENGTH),
      });
      const page = await this.#quickCall((uploads) => uploads.listUploads(this.#sessionId, query));
      all.push(...page.uploads.map(toUpload));
      next = page.next;
    } while (next !== undefined && all.length < limit);
    return all;
  }

  /**
   * Notes that a message has used these uploads, so that they are no longer pending. An upload
   * remembers only the first such message.
   */
  async markUsed(uploads: UploadRef | UploadRef[], messageId: string): Promise<void> {
    const ids = idsOf(uploads);
    const message = text(messageId, "messageId");
    await this.#quickCall((uploads) => uploads.markUsed(this.#sessionId, ids, message));
  }

  /**
   * Removes an upload's files and blobs, and leaves its record as `deleted`. It fails as `conflict`
   * if a message has used the upload; `purge` erases those too.
   */
  remove(upload: UploadRef): Promise<void> {
    return this.#callOn(upload, (uploads, ...ids) => uploads.delete(...ids));
  }

  /** Erases an upload, used or not, with all that was made from it, and its record. */
  purge(upload: UploadRef): Promise<void> {
    return this.#callOn(upload, (uploads, ...ids) => uploads.purge(...ids));
  }

  /**
   * Returns the [text that tells a model of these uploads](uploads.md#the-attachment-block).
   * Without an argument, it covers the pending uploads that are ready.
   */
  async attachmentBlock(uploads?: UploadRef | UploadRef[]): Promise<string> {
    const ids = idsOf(uploads ?? (await this.#pendingAndReady()));
    return this.#quickCall((uploads) => uploads.attachmentBlock(this.#sessionId, ids));
  }

  /**
   * Opens the artifact at `path`, such as `content.md`. Without a path, it opens the original file.
   */
  async open(upload: UploadRef, path?: string): Promise<UploadSource> {
    const artifact = optionalText(path, "A path");
    const source = await this.#callOn(upload, async (uploads, ...ids) =>
      sourceOf(await uploads.open(...ids, artifact)),
    );
    return UploadSource.from(source);
  }

  /** Yields the blocks of an upload's Markdown, each with its page and its boxes there. */
  blocks(upload: UploadRef, options: MemberOptions = {}): AsyncGenerator<Block, void> {
    return itemsOf(this.#blockReader(upload), "blocks", options);
  }

  /** Yields an upload's Markdown in chunks for a search index. */
  chunks(
    upload: UploadRef,
    options: ChunkOptions & MemberOptions = {},
  ): AsyncGenerator<Chunk, void> {
    return itemsOf(this.#blockReader(upload), "chunks", options);
  }

  /** Finds each place of a quotation, ignoring case, spacing and hyphens. */
  locate(upload: UploadRef, quote: string, options: MemberOptions = {}): Promise<Location[]> {
    return locationsOf(this.#blockReader(upload), quote, options);
  }

  /**
   * Starts an upload that arrives in parts. Cut the file by the `partSize` in the answer, which can
   * differ from the one you asked for.
   */
  async beginParts(
    file: FileInfo & { size: number },
    options: Omit<UploadOptions, "wait"> & { partSize?: number } = {},
  ): Promise<Parts> {
    const info = toFileInfo(file);
    return toParts(
      await this.#quickCall((uploads) =>
        uploads.beginParts(this.#sessionId, info, toProperties(options)),
      ),
    );
  }

  /** Tells which parts have come, so that a sender can resume. */
  async getParts(upload: UploadRef): Promise<Parts> {
    return toParts(await this.#callOn(upload, (uploads, ...ids) => uploads.getParts(...ids)));
  }

  /**
   * Stores one part. Parts count from 1, and may be sent in any order, at the same time, or twice.
   */
  async putPart(
    upload: UploadRef,
    number: number,
    part: FileInput | ReadableStream<Uint8Array>,
    options: CallOptions = {},
  ): Promise<void> {
    const id = idOf(upload);
    const checked = count(number, "A part's number");
    const body = new Body(streamOf(part));
    await this.#caller.call("stream", options, ({ uploads }, call) =>
      uploads.putPart(this.#sessionId, id, checked, new Reader(call, body)),
    );
  }

  /** Joins the parts, and then converts the file as `add` does. It is safe to repeat. */
  async completeParts(
    upload: UploadRef,
    options: CallOptions & Pick<UploadOptions, "wait"> = {},
  ): Promise<Upload> {
    const id = idOf(upload);
    const queued = await this.#caller.call("stream", options, ({ uploads }) =>
      uploads.completeParts(this.#sessionId, id),
    );
    return this.#waitIfWanted(toUpload(queued), options);
  }

  /** Drops an upload that was arriving in parts. */
  abortParts(upload: UploadRef): Promise<void> {
    return this.#callOn(upload, (uploads, ...ids) => uploads.abortParts(...ids));
  }

  async #pendingAndReady(): Promise<Upload[]> {
    const pending = await this.list({ pending: true, brief: true });
    return pending.filter(({ status }) => status === "ready");
  }

  async #waitIfWanted(upload: Upload, options: UploadOptions): Promise<Upload> {
    return options.wait === false || upload.status !== "processing"
      ? upload
      : this.process(upload, options);
  }

  #blockReader(upload: UploadRef): ReadPage {
    return (view, properties, options) => {
      const id = idOf(upload);
      return this.#caller.call("model", options, ({ blocks }) =>
        blocks.readUpload(this.#sessionId, id, view, properties),
      );
    };
  }

  #quickCall<T>(work: (uploads: Files["uploads"]) => T) {
    return this.#caller.call("quick", {}, ({ uploads }) => work(uploads));
  }

  async #callOn<T>(
    upload: UploadRef,
    work: (uploads: Files["uploads"], sessionId: string, uploadId: string) => T,
  ) {
    const id = idOf(upload);
    return this.#quickCall((uploads) => work(uploads, this.#sessionId, id));
  }
}
