import type { FinishReason } from "ai";
import type { Ending } from "./protocol.js";

export const failure = (text: string): Ending => ({ text, isError: true, next: "retry" });

export const INTERRUPTED = failure("The answer was interrupted.");
export const STOPPED: Ending = { text: "You stopped this answer.", isError: false, next: "retry" };

/** What the person must know of an answer that the model ended. Nothing, if it is whole. */
export function endingOf(reason: FinishReason, isEmpty: boolean): Ending | undefined {
  const pause = (text: string): Ending => ({ text, isError: false, next: "continue" });
  switch (reason) {
    case "stop":
      return isEmpty ? failure("The model gave an empty answer.") : undefined;
    // Only the limit on steps ends an answer right after a tool.
    case "tool-calls":
      return pause("The assistant has taken as many steps as one answer may, and is not done yet.");
    case "length":
      return pause("The answer has reached the most that the model writes at once.");
    case "content-filter":
      return failure("The model declined to answer this.");
    default:
      return INTERRUPTED;
  }
}
