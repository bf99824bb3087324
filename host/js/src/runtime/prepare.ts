// The imports `prepare`, `pages`, `cells` and `render`. Each call goes to the converter or the
// renderer, with handles of its own.
import type * as witPrepare from "../../generated/files/interfaces/satchel-files-prepare.js";
import type { Root as Renderer } from "../../generated/renderer/renderer.js";
import rendererWorld from "../../generated/renderer/world.js";
import { SatchelError } from "../errors.js";
import type { Properties } from "../options.js";
import { type RangeSource, toRangeSource, UploadSource } from "../source.js";
import { Call } from "./call.js";
import { type Converter, runConverter, runnerOf } from "./converter.js";
import type { FilesCall } from "./host.js";
import { runtimeOptions } from "./platform.js";
import { Folder, Sink, Source } from "./resources.js";
import { hasJspi } from "./stats.js";

type Current = () => FilesCall;

const runRenderer = runnerOf<Renderer>("renderer", rendererWorld);
const source = (call: Call, { value }: Source) => new Source(call, value);
const sink = (call: Call, { value }: Sink) => new Sink(call, value);

export function within<T>(outer: FilesCall, work: (call: Call) => Promise<T>): T {
  const call = new Call(outer.stop, (progress) => outer.notify(progress), outer);
  return outer.answer(() => work(call), "crashed");
}

function forward<T>(outer: FilesCall, work: (converter: Converter, call: Call) => T) {
  return within(outer, (call) => runConverter(call, (it) => work(it, call), outer.host.mayBlock));
}

export function prepare(current: Current) {
  return {
    inspectPdf: (input: Source, options: Properties) =>
      forward(current(), ({ prepare }, call) => prepare.inspectPdf(source(call, input), options)),
    cutPdf: (input: Source, options: Properties, output: Sink) =>
      forward(current(), ({ prepare }, call) =>
        prepare.cutPdf(source(call, input), options, sink(call, output)),
      ),
    inspectImage: (input: Source, options: Properties) =>
      forward(current(), ({ prepare }, call) => prepare.inspectImage(source(call, input), options)),
    fitImage: (input: Source, target: witPrepare.ImageTarget, options: Properties, output: Sink) =>
      forward(current(), ({ prepare }, call) =>
        prepare.fitImage(source(call, input), target, options, sink(call, output)),
      ),
  };
}

export function pages(current: Current) {
  return {
    countPages: (input: Source, options: Properties) =>
      forward(current(), ({ pages }, call) => pages.countPages(source(call, input), options)),
    cutPage: (input: Source, maxEdge: number, options: Properties, output: Sink) =>
      forward(current(), ({ pages }, call) =>
        pages.cutPage(source(call, input), maxEdge, options, sink(call, output)),
      ),
  };
}

export function cells(current: Current) {
  return {
    storeCells: (
      input: Source,
      mimeType: string,
      options: Properties,
      scratch: Folder,
      output: Sink,
    ) =>
      forward(current(), ({ cells }, call) =>
        cells.storeCells(
          source(call, input),
          mimeType,
          options,
          new Folder(call, scratch.value),
          sink(call, output),
        ),
      ),
  };
}

export function render(current: Current) {
  return {
    draw(
      input: Source,
      _: Source[],
      maxEdge: number,
      maxBytes: bigint,
      options: Properties,
      output: Sink,
    ) {
      const outer = current();
      return within(outer, async (call) => {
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
        const drawing = await runRenderer(call, ({ render }) =>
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
