// Boxes are in points and a page's picture is in pixels. Only the page's size links the two.
import type { Session, Upload } from "satchel-wasm";

const UNLOCKED = ".model/unlocked.pdf";

type Corners = [left: number, bottom: number, right: number, top: number];

/** Each page's longer side in points. It is read from a PDF of that page alone. */
export class PageSizes {
  readonly #session: Session;
  readonly #upload: Upload;
  #file: Promise<string> | undefined;
  readonly #known = new Map<number, Promise<number>>();

  constructor(session: Session, upload: Upload) {
    this.#session = session;
    this.#upload = upload;
  }

  of(page: number): Promise<number> {
    const size = this.#known.get(page) ?? this.#measure(page);
    this.#known.set(page, size);
    return size;
  }

  async #measure(page: number): Promise<number> {
    this.#file ??= this.#editableFile();
    const parts = [{ upload: await this.#file, pages: String(page) }];
    const { path, source } = await this.#session.editPdf({ path: `page-${page}.pdf`, parts });
    const pdf = new TextDecoder("latin1").decode(await source.bytes());
    await this.#session.files.remove(path);

    const media = readBox(pdf, "MediaBox");
    if (!media) throw new Error(`Page ${page} does not say how large it is.`);
    const crop = readBox(pdf, "CropBox") ?? media;
    const width = Math.min(media[2], crop[2]) - Math.max(media[0], crop[0]);
    const height = Math.min(media[3], crop[3]) - Math.max(media[1], crop[1]);
    return Math.max(width, height);
  }

  /** `editPdf` takes no password, so it gets the copy that Satchel keeps of a locked file. */
  async #editableFile(): Promise<string> {
    const { artifacts, uploadId } = this.#upload;
    if (!artifacts.some(({ path }) => path === UNLOCKED)) return uploadId;
    const source = await this.#session.uploads.open(uploadId, UNLOCKED);
    await this.#session.files.write("unlocked-copy.pdf", source);
    return "unlocked-copy.pdf";
  }
}

function readBox(pdf: string, name: string): Corners | undefined {
  const reference = new RegExp(`/${name} (\\d+) 0 R`).exec(pdf)?.[1];
  const before = reference ? `\\b${reference} 0 obj` : `/${name}`;
  const numbers = new RegExp(`${before}\\s*\\[([-\\d.\\s]+)\\]`).exec(pdf)?.[1];
  if (!numbers) return undefined;
  const [x0, y0, x1, y1] = numbers.trim().split(/\s+/).map(Number);
  return [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
}
