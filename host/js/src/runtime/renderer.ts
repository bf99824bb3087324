// The import `render`, which goes to the renderer.
import type { Root } from "../../generated/renderer/renderer.js";
import world from "../../generated/renderer/world.js";
import { hasJspi } from "../abi/suspension.js";
import { SatchelError } from "../errors.js";
import type { Properties } from "../options.js";
import { type RangeSource, toRangeSource, UploadSource } from "../source.js";
import { inNestedCall } from "./forward.js";
import type { FilesCall } from "./host.js";
import { runtimeOptions } from "./platform.js";
import { Sink, Source } from "./resources.js";
import { runnerOf } from "./runner.js";

const run = runnerOf<Root>("renderer", world);

export function render(current: () => FilesCall) {
  return {
    draw(
      input: Source,
      _fonts: Source[],
      maxEdge: number,
      maxBytes: bigint,
      options: Properties,
      output: Sink,
    ) {
      const outer = current();
      return inNestedCall(outer, async (call) => {
        // There is no Asyncify build of the renderer. Without JSPI, nothing that it reaches may wait.
        call.suspends = hasJspi;
        const [page, ...fonts] = hasJspi
          ? [input.value, ...outer.host.fonts]
          : await Promise.all([load(input.value), ...outer.host.fonts.map(loadFont)]);
        const written: Uint8Array[] = [];
        const collector = {
          write: (bytes: Uint8Array) => void written.push(bytes.slice()),
          finish() {},
          abort() {},
        };
        const drawing = await run(call, ({ render }) =>
          render.draw(
            new Source(call, page as RangeSource),
            fonts.map((font) => new Source(call, font)),
            maxEdge,
            maxBytes,
            options,
            new Sink(call, collector),
          ),
        );
        for (const bytes of written) await output.value.write(bytes);
        return drawing;
      });
    },
  };
}

async function load(file: RangeSource): Promise<RangeSource> {
  if (file.synchronous) return file;
  if (file.size > runtimeOptions().maxMemoryBytes) {
    throw new SatchelError("limit-exceeded", "The file is too large to draw (maxMemoryBytes).");
  }
  return toRangeSource(await UploadSource.from(file).bytes());
}

const loadedFonts = new WeakMap<RangeSource, RangeSource>();

async function loadFont(font: RangeSource): Promise<RangeSource> {
  const loaded = loadedFonts.get(font) ?? (await load(font));
  loadedFonts.set(font, loaded);
  return loaded;
}
