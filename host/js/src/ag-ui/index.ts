import type { BaseEvent, MiddlewareFunction, RunAgentInput } from "@ag-ui/client";
import { concatMap, defer, finalize, from, mergeMap, of } from "rxjs";
import type { Awaitable } from "../awaitable.js";
import type { InlinedRun, InlineRunOptions } from "../session/ag-ui.js";
import type { FileReport } from "../session/model.js";
import type { Session } from "../session/session.js";

/** The options of `satchelMiddleware`. */
export interface MiddlewareOptions extends Omit<InlineRunOptions, "signal"> {
  /** Is told what became of each reference, in the order of the history. */
  onReport?: (files: FileReport[]) => void;
}

/**
 * Returns a middleware for an AG-UI agent's `use`. The endpoint then gets the contents of the files
 * that the messages refer to, while events and state keep the references. `session` may be a
 * function that finds the session for each run.
 */
export function satchelMiddleware(
  session: Session | ((input: RunAgentInput) => Awaitable<Session>),
  { onReport, ...options }: MiddlewareOptions = {},
): MiddlewareFunction {
  const inline = async (input: RunAgentInput, signal: AbortSignal) => {
    const own = typeof session === "function" ? await session(input) : session;
    const run = await own.inlineRun(input, { ...options, signal });
    onReport?.(run.files);
    return run;
  };
  return (input, next) =>
    defer(() => {
      const unsubscribed = new AbortController();
      return from(inline(input, unsubscribed.signal)).pipe(
        mergeMap((run) => next.run(run.input).pipe(concatMap((event) => restore(run, event)))),
        finalize(() => unsubscribed.abort()),
      );
    });
}

function restore(run: InlinedRun<RunAgentInput>, event: BaseEvent) {
  return run.files.length > 0 ? run.restoreEvent(event) : of(event);
}
