// The import `extra-formats`. Each call goes to the `extras` component, with handles of its own.
import type { Root } from "../../generated/extras/extras.js";
import world from "../../generated/extras/world.js";
import type { Properties } from "../options.js";
import type { Call } from "./call.js";
import { runnerOf } from "./converter.js";
import type { FilesCall } from "./host.js";
import { within } from "./prepare.js";
import { Folder, Sink, Source } from "./resources.js";
import { hasJspi } from "./stats.js";

const run = runnerOf<Root>("extras", world);

function forward<T>(outer: FilesCall, work: (formats: Root["extraFormats"], call: Call) => T): T {
  return within(outer, (call) => {
    call.suspends = hasJspi || !outer.host.mayBlock;
    return outer.whileParsing(() => run(call, ({ extraFormats }) => work(extraFormats, call)));
  });
}

export function extraFormats(current: () => FilesCall) {
  return {
    read: (input: Source, mimeType: string, context: Properties, folder: Folder) =>
      forward(current(), ({ read }, call) =>
        read(new Source(call, input.value), mimeType, context, new Folder(call, folder.value)),
      ),
    storeCells: (
      input: Source,
      mimeType: string,
      options: Properties,
      scratch: Folder,
      output: Sink,
    ) =>
      forward(current(), ({ storeCells }, call) =>
        storeCells(
          new Source(call, input.value),
          mimeType,
          options,
          new Folder(call, scratch.value),
          new Sink(call, output.value),
        ),
      ),
  };
}
