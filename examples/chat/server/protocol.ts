// What the page and the Agent tell each other, beyond the SDK's messages.
import type { FilePart } from "satchel-wasm/client";

/** A message of the person's. The page chooses the id, so that it can safely send it twice. */
export interface Question {
  id: string;
  text: string;
  files: FilePart[];
}

/** Why an answer is not whole. */
export interface Ending {
  text: string;
  isError: boolean;
  /** Whether to offer a new answer in its place, or more of this one. */
  next: "retry" | "continue";
}

/** The Agent's state, which each page gets when it connects and whenever it changes. */
export interface ChatState {
  isAnswering: boolean;
  /** By the id of the question. */
  endings: Record<string, Ending | undefined>;
}
