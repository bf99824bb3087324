// The imports `sql` and `author`, which go to the workbench.
import type { Root } from "../../generated/workbench/workbench.js";
import world from "../../generated/workbench/world.js";
import { hasJspi } from "../abi/suspension.js";
import type { Properties } from "../options.js";
import { forwarder } from "./forward.js";
import type { FilesCall } from "./host.js";
import { type Sink, Source } from "./resources.js";
import { runnerOf } from "./runner.js";

const run = runnerOf<Root>("workbench", world);

export function workbenchImports(current: () => FilesCall) {
  const forward = forwarder<Root>(current, ({ host }, call, work) => {
    call.suspends = hasJspi || !host.mayBlock || host.fonts.some((font) => !font.synchronous);
    return run(call, work);
  });
  const writeDocument = forward(({ author }) => author.writeDocument);
  const editPdf = forward(({ author }) => author.editPdf);
  // `files` knows no fonts, so the host's take the place of its empty list.
  const hostFonts = () => current().host.fonts.map((font) => new Source(current(), font));
  return {
    sql: { query: forward(({ sql }) => sql.query) },
    author: {
      writeDocument: (
        markdown: string,
        mimeType: string,
        pictures: Source[],
        _fonts: Source[],
        options: Properties,
        sink: Sink,
      ) => writeDocument(markdown, mimeType, pictures, hostFonts(), options, sink),
      writeResult: forward(({ author }) => author.writeResult),
      editPdf: (
        pages: unknown[],
        fields: string,
        files: Source[],
        _fonts: Source[],
        options: Properties,
        sink: Sink | undefined,
      ) => editPdf(pages, fields, files, hostFonts(), options, sink),
    },
  };
}
