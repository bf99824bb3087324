import { type CallOptions, type ProcessingOptions, toProperties } from "./options.js";
import type { Warning } from "./outcome.js";
import { type FilesWork, runFiles } from "./runtime/files.js";
import { runtimeOptions } from "./runtime/platform.js";
import { Folder, Source } from "./runtime/resources.js";
import { Scope } from "./scope.js";
import { type FileInput, UploadSource } from "./source.js";
import { openFile, SCRATCH, scratchHost } from "./standalone.js";
import { MemoryWorkspace } from "./stores/memory.js";

/** The options of `render`. */
export interface RenderOptions
  extends Pick<ProcessingOptions, "pages" | "password" | "limits">,
    CallOptions {
  /** The pixels along the longer side. The default is 1,568. An image is never enlarged. */
  edge?: number;
  /** Draws only this part of each page. Each side is given as a fraction from 0 to 1. */
  region?: [left: number, top: number, right: number, bottom: number];
  /** TrueType or OpenType files, for text whose own font is not in the file. */
  fonts?: FileInput[];
  /** The file's name. Its bytes decide its type, so the name only breaks ties. */
  filename?: string;
}

/** One page, drawn as a PNG or a JPEG. */
export interface Picture {
  page: number;
  /** `image/png`, or for a photograph `image/jpeg`. */
  mimeType: string;
  width: number;
  height: number;
  /**
   * For a page of a PDF, the pixels in one point. A block's box times this is its place in the
   * picture of a whole page.
   */
  scale?: number;
  bytes: Uint8Array;
  /** Says what could not be drawn. */
  warnings: Warning[];
}

/**
 * Draws the pages of a PDF, an image, or an SVG, EMF or WMF file. Each page is drawn only when the
 * loop asks for it.
 */
export async function* render(
  file: FileInput | ReadableStream<Uint8Array>,
  options: RenderOptions = {},
): AsyncGenerator<Picture, void> {
  const input = await openFile(file, options);
  const { fonts, filename = input.name, ...rest } = options;
  const properties = toProperties({ ...rest, filename });
  const host = scratchHost([], input.synchronous === true && !options.signal, fonts);
  const run = <T>(work: FilesWork<T>) => runFiles(host, { lane: "convert" }, options, work);
  const pages = await run(({ pictures }, call) =>
    pictures.choosePages(new Source(call, input), properties),
  );
  for (const page of pages) {
    const workspace = new MemoryWorkspace(runtimeOptions().maxResultBytes);
    const { path, scale, ...picture } = await run(({ pictures }, call) => {
      const folder = new Folder(call, new Scope(workspace, SCRATCH));
      return pictures.drawPage(new Source(call, input), page, properties, folder);
    });
    yield {
      page,
      ...picture,
      ...(scale && { scale: scale / 1e6 }),
      bytes: await UploadSource.from(workspace.open(SCRATCH, path)).bytes(),
    };
  }
}
