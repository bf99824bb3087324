// The import `batch`. Stores get several files at once; the converter gets one job at a time.
import type * as wit from "../../generated/files/interfaces/satchel-files-batch.js";
import { isBuiltin } from "../builtins.js";
import { property } from "../options.js";
import type { Scope } from "../scope.js";
import { readRange } from "../source.js";
import { Call, toGuestError } from "./call.js";
import { runConverter } from "./converter.js";
import type { FilesCall } from "./host.js";
import { Folder, Source } from "./resources.js";
import { totals } from "./stats.js";
import { Stop } from "./stop.js";

/** Calls to a store that are under way at a time. */
const MAX_AT_ONCE = 32;

export function batch(current: () => FilesCall) {
  return {
    readFiles({ value: scope }: Folder, wanted: [string, number][]) {
      const call = current();
      let outage: { code: string } | undefined;
      const read = async ([path, max]: [string, number]) => {
        // A store that is down would keep each of the others waiting as long.
        if (outage) return { tag: "err", val: outage };
        try {
          return { tag: "ok", val: await readIfSmall(call.stop, scope, path, max) };
        } catch (thrown) {
          const val = toGuestError(thrown, "storage");
          if (val.code === "storage") outage = val;
          return { tag: "err", val };
        }
      };
      return call.answer(() => mapConcurrently(wanted, read));
    },

    writeFiles({ value: scope }: Folder, files: wit.File[]) {
      const call = current();
      return call.answer(async () => {
        await mapConcurrently(files, (file) => write(call.stop, scope, file));
      });
    },

    width(index: number) {
      const listed = current().host.preprocessors[index];
      return listed && isBuiltin(listed) ? 1 : 0;
    },

    processAll(jobs: wit.Job[], room: number) {
      const call = current();
      return call.answer(async () => {
        const answers = [];
        for (const job of jobs) answers.push(await process(call, job, room));
        return answers;
      });
    },
  };
}

/** After a failure it starts no more, and waits for those under way. */
async function mapConcurrently<T, U>(items: T[], work: (item: T) => Promise<U>): Promise<U[]> {
  const answers: U[] = [];
  const failures: unknown[] = [];
  let next = 0;
  const worker = async () => {
    while (next < items.length && failures.length === 0) {
      const index = next++;
      try {
        answers[index] = await work(items[index] as T);
      } catch (thrown) {
        failures.push(thrown);
      }
    }
  };
  await Promise.all(items.slice(0, MAX_AT_ONCE).map(worker));
  if (failures.length > 0) throw failures[0];
  return answers;
}

async function readIfSmall(stop: Stop, scope: Scope, path: string, max: number) {
  stop.check();
  const source = await scope.open(path);
  const isSmall = source.size <= max;
  const bytes = isSmall ? await stop.race(readRange(source, 0, source.size)) : new Uint8Array();
  totals.bytesRead += bytes.length;
  return [BigInt(source.size), bytes];
}

async function write(stop: Stop, scope: Scope, [path, bytes]: wit.File): Promise<void> {
  stop.check();
  const sink = await scope.create(path);
  try {
    if (bytes.length > 0) await sink.write(bytes);
    await sink.finish();
  } finally {
    await sink.abort();
  }
}

/** Returns nothing if the job fails. The pipeline then converts that member alone, and learns why. */
async function process(outer: FilesCall, job: wit.Job, room: number) {
  const deadline = property(job.context, "deadline");
  const stop = new Stop().follow(outer.stop).until(deadline ? Number(deadline) : undefined);
  const call = new Call(stop, (progress) => outer.notify(progress), outer);
  const folder = job.folder as unknown as Folder;
  const stored = job.input.tag === "stored" ? (job.input.val as unknown as Source) : undefined;
  const scope = folder.value.subfolder("");
  try {
    await outer.yieldIfDue();
    stop.check();
    const converting = outer.whileParsing(() =>
      runConverter(
        call,
        ({ batch }) => {
          const input = stored ? { tag: "stored", val: new Source(call, stored.value) } : job.input;
          const own = { ...job, input, folder: new Folder(call, scope) };
          return batch.processAll([own as never], room);
        },
        outer.host.mayBlock,
      ),
    );
    return (await stop.race(converting))[0];
  } catch {
    return undefined;
  } finally {
    scope.revoke();
    stop.unlink();
    folder.drop();
    stored?.drop();
  }
}
