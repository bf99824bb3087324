import { type Location, type Progress, SatchelError, type Upload } from "satchel-wasm";
import { Content } from "./content.ts";
import { toHtml } from "./html.ts";
import { askForModel, type Model } from "./model.ts";
import type { Part } from "./parts.ts";
import { drawPage, hasPages, pictureOf } from "./pictures.ts";
import { makeSample, type SampleName } from "./samples.ts";
import { newSession, satchel } from "./satchel.ts";
import { listTables, runQuery } from "./tables.ts";

export interface Summary {
  upload: Upload;
  /** How many pages can be drawn. */
  pageCount: number;
  parts: Part[];
}

/** All that the page can ask about one file. */
export class OpenFile {
  readonly #session = newSession();
  readonly #closing = new AbortController();
  readonly #onProgress: (progress: Progress) => void;
  #searching = new AbortController();
  #original!: { file: File; password?: string };
  #upload!: Upload;
  #content!: Content;

  constructor(onProgress: (progress: Progress) => void) {
    this.#onProgress = onProgress;
  }

  makeSample(name: SampleName): Promise<File> {
    return makeSample(name);
  }

  async convert(file: File, password?: string): Promise<Summary> {
    const options = { password, signal: this.#closing.signal, onProgress: this.#onProgress };
    const upload = await this.#session.uploads.add(file, options);
    if (upload.error) throw new SatchelError(upload.error.code, upload.error.message);

    this.#original = { file, password };
    this.#upload = upload;
    this.#content = await Content.read(this.#session, upload);
    const pageCount = hasPages(upload) ? (upload.pages ?? 1) : 0;
    return { upload, pageCount, parts: this.#content.parts };
  }

  /** Stops what is under way, and frees the file's memory. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#session.delete();
  }

  markdown(): Blob {
    return new Blob([this.#content.bytes], { type: "text/plain" });
  }

  sourceOf({ start, end }: Pick<Part, "start" | "end">): string {
    return this.#content.text(start, end);
  }

  htmlOf(part: Part): string {
    const { markdown, offsets } = this.#content.standalone(part);
    return toHtml(markdown, offsets, this.#content.linkTargets);
  }

  picture(path: string): Promise<Blob> {
    return pictureOf(this.#session, this.#upload, path);
  }

  page(number: number, edge: number) {
    const { file, password } = this.#original;
    return drawPage(file, { pages: String(number), edge, password, signal: this.#closing.signal });
  }

  blockAt(offset: number): Location | undefined {
    return this.#content.blockAt(offset);
  }

  blockNear(page: number, x: number, y: number): Location | undefined {
    return this.#content.blockNear(page, x, y);
  }

  note(label: string, after: number): Location | undefined {
    return this.#content.note(label, after);
  }

  /** The route gives the hits in batches, where `uploads.locate` would gather them all first. */
  async search(quote: string, cursor = "0"): Promise<{ items: Location[]; next?: string }> {
    this.#searching.abort();
    this.#searching = new AbortController();
    const path = `/sessions/${this.#session.id}/locate/${this.#upload.uploadId}`;
    const url = `http://localhost${path}?${new URLSearchParams({ quote, cursor })}`;
    const response = await satchel.fetch(new Request(url, { signal: this.#searching.signal }));
    const answer = await response.json();
    if (!response.ok) throw new SatchelError(answer.error.code, answer.error.message);
    return answer;
  }

  tables() {
    return listTables(this.#session, this.#closing.signal);
  }

  query(sql: string): Promise<string> {
    return runQuery(this.#session, sql, this.#closing.signal);
  }

  forModel(model: Model) {
    return askForModel(this.#session, this.#upload, { ...model, signal: this.#closing.signal });
  }
}
