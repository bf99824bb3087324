// The imports `sql` and `author`. Each call goes to the workbench, with handles of its own.
import type * as witAuthor from "../../generated/files/interfaces/satchel-files-author.js";
import type * as witSql from "../../generated/files/interfaces/satchel-files-sql.js";
import type { Root as Workbench } from "../../generated/workbench/workbench.js";
import world from "../../generated/workbench/world.js";
import type { Properties } from "../options.js";
import type { Call } from "./call.js";
import { runnerOf } from "./converter.js";
import type { FilesCall } from "./host.js";
import { within } from "./prepare.js";
import { Folder, Sink, Source } from "./resources.js";
import { hasJspi } from "./stats.js";

const run = runnerOf<Workbench>("workbench", world);

const sources = (call: Call, all: Source[]) => all.map(({ value }) => new Source(call, value));
const fonts = (call: Call, { host }: FilesCall) => host.fonts.map((font) => new Source(call, font));

function forward<T>(outer: FilesCall, work: (workbench: Workbench, call: Call) => T) {
  return within(outer, (call) => {
    call.suspends =
      hasJspi || !outer.host.mayBlock || outer.host.fonts.some((font) => !font.synchronous);
    return run(call, (workbench) => work(workbench, call));
  });
}

export function sql(current: () => FilesCall) {
  return {
    query: (
      statement: string,
      tables: witSql.Table[],
      files: Source[],
      options: Properties,
      scratch: Folder,
    ) =>
      forward(current(), ({ sql }, call) =>
        sql.query(
          statement,
          tables,
          sources(call, files),
          options,
          new Folder(call, scratch.value),
        ),
      ),
  };
}

export function author(current: () => FilesCall) {
  return {
    writeDocument(
      markdown: string,
      mimeType: string,
      pictures: Source[],
      _: Source[],
      options: Properties,
      sink: Sink,
    ) {
      const outer = current();
      return forward(outer, ({ author }, call) =>
        author.writeDocument(
          markdown,
          mimeType,
          sources(call, pictures),
          fonts(call, outer),
          options,
          new Sink(call, sink.value),
        ),
      );
    },
    writeResult: (
      statement: string,
      mimeType: string,
      tables: witSql.Table[],
      files: Source[],
      options: Properties,
      scratch: Folder,
      sink: Sink,
    ) =>
      forward(current(), ({ author }, call) =>
        author.writeResult(
          statement,
          mimeType,
          tables,
          sources(call, files),
          options,
          new Folder(call, scratch.value),
          new Sink(call, sink.value),
        ),
      ),
    editPdf(
      pages: witAuthor.Page[],
      fields: string,
      files: Source[],
      _: Source[],
      options: Properties,
      sink: Sink | undefined,
    ) {
      const outer = current();
      return forward(outer, ({ author }, call) =>
        author.editPdf(
          pages,
          fields,
          sources(call, files),
          fonts(call, outer),
          options,
          sink && new Sink(call, sink.value),
        ),
      );
    },
  };
}
