import { type CallOptions, type ProcessingOptions, toProperties } from "./options.js";
import type { Warning } from "./outcome.js";
import { type FilesWork, runFiles } from "./runtime/files.js";
import { runtimeOptions } from "./runtime/platform.js";
import { Folder, Source } from "./runtime/resources.js";
import { Scope } from "./scope.js";
import { type FileInput, UploadSource } from "./source.js";
import { openFile, SCRATCH, scratchHost } from "./standalone.js";
import { MemoryWorkspace } from "./stores/memory.js";

/** How pages are drawn. */
export interface RenderOptions
  extends Pick<ProcessingOptions, "pages" | "password" | "limits">,
    CallOptions {
  /** Pixels along the longer side: 1,568 unless set. An image gains none. */
  edge?: number;
  /** Only this part of each page, each side from 0 to 1. */
  region?: [left: number, top: number, right: number, bottom: number];
  /** TrueType or OpenType files, for text whose own font is not in the file. */
  fonts?: FileInput[];
  /** The bytes decide the type, and the name breaks ties. */
  filename?: string;
}

/** A page as a PNG or a JPEG. */
export interface Picture {
  page: number;
  /** `image/png`, or for a photograph `image/jpeg`. */
  mimeType: string;
  width: number;
  height: number;
  bytes: Uint8Array;
  /** What could not be drawn. */
  warnings: Warning[];
}

/** Draws the pages of a PDF, an image, or an SVG, EMF or WMF, each when it is asked for. */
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
    const { path, ...picture } = await run(({ pictures }, call) => {
      const folder = new Folder(call, new Scope(workspace, SCRATCH));
      return pictures.drawPage(new Source(call, input), page, properties, folder);
    });
    yield {
      page,
      ...picture,
      bytes: await UploadSource.from(workspace.open(SCRATCH, path)).bytes(),
    };
  }
}
