// The imports `prepare`, `pages` and `cells`, which go to the converter.
import { type Converter, runConverter } from "./converter.js";
import { forwarder } from "./forward.js";
import type { FilesCall } from "./host.js";

export function converterImports(current: () => FilesCall) {
  const forward = forwarder<Converter>(current, (outer, call, work) =>
    runConverter(call, work, outer.host.mayBlock),
  );
  return {
    prepare: {
      inspectPdf: forward(({ prepare }) => prepare.inspectPdf),
      cutPdf: forward(({ prepare }) => prepare.cutPdf),
      inspectImage: forward(({ prepare }) => prepare.inspectImage),
      fitImage: forward(({ prepare }) => prepare.fitImage),
    },
    pages: {
      countPages: forward(({ pages }) => pages.countPages),
      cutPage: forward(({ pages }) => pages.cutPage),
    },
    cells: { storeCells: forward(({ cells }) => cells.storeCells) },
  };
}
