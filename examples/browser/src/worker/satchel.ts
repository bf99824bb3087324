import { createSatchel, memoryStores } from "satchel-wasm";

export const satchel = createSatchel({
  ...memoryStores(),
  inlineMembers: true,
  // The person cancels what takes too long, and a wait for the network must not fail a file.
  processingTimeoutMs: 24 * 60 * 60 * 1000,
  // Only this worker can reach the routes.
  authorize: () => true,
});

/** A file has a session of its own, so the tools see nothing else. */
export const newSession = () =>
  satchel.session(crypto.getRandomValues(new Uint32Array(2)).join("-"));
