import {
  type FileInput,
  type RenderOptions,
  render,
  type Session,
  type Upload,
} from "satchel-wasm";

/** What every browser shows. Satchel draws the rest, such as TIFF, EMF and SVG. */
const WEB_IMAGE = /^image\/(png|jpeg|gif|webp)$/;

export const hasPages = ({ mimeType }: Upload) =>
  mimeType === "application/pdf" || mimeType.startsWith("image/");

export async function drawPage(file: FileInput, options: RenderOptions) {
  for await (const { bytes, mimeType, ...picture } of render(file, options)) {
    const blob = new Blob([bytes as Uint8Array<ArrayBuffer>], { type: mimeType });
    return { blob, ...picture };
  }
  throw new Error("The file has no page.");
}

/** The picture that the Markdown names by `path`. */
export async function pictureOf(session: Session, upload: Upload, path: string): Promise<Blob> {
  const type = upload.artifacts.find((artifact) => artifact.path === path)?.mimeType ?? "";
  const source = await session.uploads.open(upload, path);
  if (WEB_IMAGE.test(type)) return new Blob([await new Response(source.stream()).blob()], { type });
  const { blob } = await drawPage(source, { filename: path, pages: "1" });
  return blob;
}
