// The import `extra-formats`, which goes to the `extras` component.
import type { Root } from "../../generated/extras/extras.js";
import world from "../../generated/extras/world.js";
import { hasJspi } from "../abi/suspension.js";
import { forwarder } from "./forward.js";
import type { FilesCall } from "./host.js";
import { runnerOf } from "./runner.js";

const run = runnerOf<Root>("extras", world);

export function extraFormats(current: () => FilesCall) {
  const forward = forwarder<Root>(current, (outer, call, work) => {
    call.suspends = hasJspi || !outer.host.mayBlock;
    return outer.whileParsing(() => run(call, work));
  });
  return {
    read: forward(({ extraFormats }) => extraFormats.read),
    storeCells: forward(({ extraFormats }) => extraFormats.storeCells),
  };
}
