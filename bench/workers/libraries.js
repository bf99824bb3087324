// The converters that run under V8. Each loads, and gives a function from bytes to `{ output }`.

import { readFileSync } from "node:fs";
import { supplyBuiltIns } from "./stand-ins.js";

const installed = (path) => new URL(`../.work/node_modules/${path}`, import.meta.url);

async function withWasm(stem) {
  const library = await import(installed(`${stem}.js`));
  const { memory } = library.initSync({ module: readFileSync(installed(`${stem}_bg.wasm`)) });
  return [library, () => memory.buffer.byteLength];
}

export const LIBRARIES = {
  async satchel() {
    const { convert } = await import("satchel-wasm");
    return async (bytes, { filename, mayWait }) => {
      // A call that can be aborted must be able to suspend, as one that reads from a network does.
      const signal = mayWait ? new AbortController().signal : undefined;
      const { markdown, capabilities, stats } = await convert(bytes, { filename, signal });
      return { output: markdown, capabilities, stats };
    };
  },

  async "anydoc-wasm"() {
    const [anydoc, memory] = await withWasm("@firecrawl/anydoc-wasm/anydoc_wasm");
    return (bytes, { filename }) => ({
      output: anydoc.toMarkdownBytes(bytes, filename.endsWith(".csv") ? "csv" : undefined),
      memory: memory(),
    });
  },

  async "liteparse-wasm"() {
    const [{ LiteParse }, memory] = await withWasm("@llamaindex/liteparse-wasm/pkg/liteparse_wasm");
    // It has no OCR engine of its own, and would stop after 1,000 pages.
    const parser = new LiteParse({ outputFormat: "markdown", ocrEnabled: false, maxPages: 1e6 });
    return async (bytes) => ({ output: (await parser.parse(bytes)).text, memory: memory() });
  },

  async unpdf() {
    supplyBuiltIns();
    const { extractText } = await import(installed("unpdf/dist/index.mjs"));
    return async (bytes) => {
      // PDF.js takes the buffer away from its caller.
      const { text } = await extractText(new Uint8Array(bytes), { mergePages: true });
      return { output: text };
    };
  },

  async mammoth() {
    const { default: mammoth } = await import(installed("mammoth/lib/index.js"));
    // It would write each picture into the text, which no other converter here does.
    const convertImage = mammoth.images.imgElement(() => ({ src: "" }));
    return async (buffer) => ({
      output: (await mammoth.convertToMarkdown({ buffer }, { convertImage })).value,
    });
  },

  async SheetJS() {
    const { default: xlsx } = await import(installed("xlsx/xlsx.js"));
    return (bytes) => {
      const { SheetNames, Sheets } = xlsx.read(bytes);
      const sheet = (name) => `# ${name}\n\n${xlsx.utils.sheet_to_csv(Sheets[name])}`;
      return { output: SheetNames.map(sheet).join("\n\n") };
    };
  },
};
