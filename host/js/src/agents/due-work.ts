import { LifecycleCapability } from "agents/lifecycle";
import { runtimeOptions } from "../runtime/platform.js";

const DUE = "satchel:due";
/** Pending while work runs. It keeps the Agent awake, and restarts the work if the Agent dies. */
const HEARTBEAT = "satchel:heartbeat";
const HEARTBEAT_MS = 15_000;

/** Runs Satchel's due work from the Agent's job queue, which owns the alarm. */
export class DueWork extends LifecycleCapability {
  readonly #runDue: () => Promise<void>;
  #running = 0;
  /** Whether a job came while as many calls ran as may. */
  #isOwed = false;

  /** `runDue` never rejects, and calls `wake` if work is left. */
  constructor(runDue: () => Promise<void>) {
    super("satchel");
    this.#runDue = runDue;
  }

  async wake(time: number): Promise<void> {
    const pending = this.lifecycle.jobs.get(DUE);
    if (!pending || time < pending.time) await this.#push(DUE, time);
  }

  override async onStart(): Promise<void> {
    const wasInterrupted = this.lifecycle.jobs.get(HEARTBEAT) !== undefined;
    if (wasInterrupted) await this.wake(Date.now());
  }

  /** Returns before the work ends: the Agent's own schedules wait in the same queue. */
  async onJob(): Promise<void> {
    const { jobs, trackAlarmWork } = this.lifecycle;
    const recorded = Promise.all([
      this.#push(HEARTBEAT, Date.now() + HEARTBEAT_MS),
      jobs.cancel(DUE),
    ]);
    this.#isOwed = true;
    if (this.#running < runtimeOptions().maxRuns) trackAlarmWork(this.#work());
    await recorded;
  }

  async #work(): Promise<void> {
    this.#running++;
    while (this.#isOwed) {
      this.#isOwed = false;
      await this.#runDue();
    }
    if (--this.#running === 0) await this.lifecycle.jobs.cancel(HEARTBEAT);
  }

  #push(id: string, time: number) {
    return this.lifecycle.jobs.push({ id, fn: "runDue", time });
  }
}
