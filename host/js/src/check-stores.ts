import type { Engine } from "./engine.js";
import { Session } from "./session/session.js";

/** Calls that write to one log at once. */
const CONCURRENT_WRITERS = 3;

/** Runs `wit/store-contract.wit`. */
export async function checkStores(engine: Engine): Promise<string[]> {
  const session = new Session(engine, `check-${crypto.randomUUID()}`);
  const caller = engine.callerFor(session.id);
  const failures = await caller.call("stream", {}, ({ storeContract }) => storeContract.check());
  if (failures.length > 0) return failures;
  const race = () =>
    caller.call("quick", {}, ({ storeContract }) => storeContract.race(session.id));
  const lostWrites = await Promise.all(Array.from({ length: CONCURRENT_WRITERS }, race));
  await session.delete();
  return lostWrites.flat();
}
