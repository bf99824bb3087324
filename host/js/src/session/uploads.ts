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

/** A session's uploads. A file that cannot be converted is no error: its upload is `failed`. */
export class Uploads {
  readonly #caller: Caller;
  readonly #sessionId: string;

  /** @internal */
  constructor(caller: Caller, sessionId: string) {
    this.#caller = caller;
    this.#sessionId = sessionId;
  }

  /** Streams a file into the session, and returns its upload once that is ready or failed. */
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

  /** Like `add`, for a file that the blob store holds. From now on the upload owns the blob. */
  async registerStored(file: StoredFile, options: UploadOptions = {}): Promise<Upload> {
    const { wait: _, ...rest } = options;
    const info = toFileInfo(file);
    const blobRef = text(file.blobRef, "blobRef");
    const upload = await this.#caller.call("quick", rest, ({ uploads }) =>
      uploads.registerStored(this.#sessionId, info, blobRef, toProperties(rest)),
    );
    return this.#waitIfWanted(toUpload(upload), options);
  }

  /** Returns an upload once it is ready or failed, and processes it if no other call does. */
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

  /** Processes a ready or failed upload anew, with other options such as `password`. */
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

  /** Fails as `not-found` if there is no such upload. */
  async get(upload: UploadRef): Promise<Upload> {
    return toUpload(await this.#callOn(upload, (uploads, ...ids) => uploads.get(...ids)));
  }

  /** The uploads that are not deleted, oldest first. */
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

  /** Takes uploads off the pending list. An upload keeps its first message. */
  async markUsed(uploads: UploadRef | UploadRef[], messageId: string): Promise<void> {
    const ids = idsOf(uploads);
    const message = text(messageId, "messageId");
    await this.#quickCall((uploads) => uploads.markUsed(this.#sessionId, ids, message));
  }

  /** Removes the files and blobs, and leaves a record. Fails as `conflict` for a used upload. */
  remove(upload: UploadRef): Promise<void> {
    return this.#callOn(upload, (uploads, ...ids) => uploads.delete(...ids));
  }

  /** Erases an upload, used or not, with all that was made from it, and its record. */
  purge(upload: UploadRef): Promise<void> {
    return this.#callOn(upload, (uploads, ...ids) => uploads.purge(...ids));
  }

  /** The text that tells a model of these uploads; without any, of the pending ones that are ready. */
  async attachmentBlock(uploads?: UploadRef | UploadRef[]): Promise<string> {
    const ids = idsOf(uploads ?? (await this.#pendingAndReady()));
    return this.#quickCall((uploads) => uploads.attachmentBlock(this.#sessionId, ids));
  }

  /** Opens the artifact at `path`, such as `content.md`, or with none the original. */
  async open(upload: UploadRef, path?: string): Promise<UploadSource> {
    const artifact = optionalText(path, "A path");
    const source = await this.#callOn(upload, async (uploads, ...ids) =>
      sourceOf(await uploads.open(...ids, artifact)),
    );
    return UploadSource.from(source);
  }

  /** The blocks of its Markdown, each with its page and boxes. */
  blocks(upload: UploadRef, options: MemberOptions = {}): AsyncGenerator<Block, void> {
    return itemsOf(this.#blockReader(upload), "blocks", options);
  }

  /** Its blocks, gathered for a search index. */
  chunks(
    upload: UploadRef,
    options: ChunkOptions & MemberOptions = {},
  ): AsyncGenerator<Chunk, void> {
    return itemsOf(this.#blockReader(upload), "chunks", options);
  }

  /** Each place where a quotation stands, whatever its case, spacing and hyphens. */
  locate(upload: UploadRef, quote: string, options: MemberOptions = {}): Promise<Location[]> {
    return locationsOf(this.#blockReader(upload), quote, options);
  }

  /** Starts an upload that comes in parts. The answer has the `partSize` that counts. */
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

  /** Parts count from 1, and may come in any order, at once, and again. */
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

  /** Joins the parts, and goes on as `add` does. It is safe to repeat. */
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

  /** Drops an upload that was coming in parts. */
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
