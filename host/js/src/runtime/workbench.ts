// The import `sql`. Each call goes to the workbench, with handles of its own.
import type * as witSql from "../../generated/files/interfaces/satchel-files-sql.js";
import type { Root as Workbench } from "../../generated/workbench/workbench.js";
import world from "../../generated/workbench/world.js";
import type { Properties } from "../options.js";
import type { Call } from "./call.js";
import { runnerOf } from "./converter.js";
import type { FilesCall } from "./host.js";
import { within } from "./prepare.js";
import { Folder, Source } from "./resources.js";
import { hasJspi } from "./stats.js";

const run = runnerOf<Workbench>("workbench", world);

function forward<T>(outer: FilesCall, work: (workbench: Workbench, call: Call) => T) {
  return within(outer, (call) => {
    call.suspends = hasJspi || !outer.host.mayBlock;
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
          files.map(({ value }) => new Source(call, value)),
          options,
          new Folder(call, scratch.value),
        ),
      ),
  };
}
