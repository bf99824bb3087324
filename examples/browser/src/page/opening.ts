// Takes a file through its conversion, and asks for its password as often as that takes.
import type { Failure } from "../rpc.ts";
import type { Summary } from "../worker/open-file.ts";
import type { SampleName } from "../worker/samples.ts";
import { askPassword, showFailure, showWorking } from "./screens.ts";
import { newRemoteFile, type RemoteFile } from "./worker.ts";

export type Input = File | SampleName;

export interface Opened extends Summary {
  file: File;
  remote: RemoteFile;
}

interface Options {
  /** After an abort, this file no longer touches the screen. */
  signal: AbortSignal;
  /** For an archive in which only some members are locked. */
  asksPassword: boolean;
  onCancel: () => void;
}

/** Satchel calls a store's fault `storage`. Here, only the file itself can fail to be read. */
const UNREADABLE = "The browser could not read it. It may be a folder, or have been moved.";

/** A book with DRM and a Parquet file with keys are `encrypted` too, and no password opens them. */
export const wantsPassword = (message: string) => /(?<!no )password/.test(message);

export async function open(input: Input, options: Options): Promise<Opened | undefined> {
  const { signal, asksPassword, onCancel } = options;
  const name = input instanceof File ? input.name : input;
  let password = asksPassword ? await askPassword(name, false, onCancel) : undefined;

  while (true) {
    const remote = newRemoteFile(showWorking(name, onCancel));
    const close = () => remote.close();
    signal.addEventListener("abort", close);
    try {
      const file = input instanceof File ? input : await remote.makeSample(input);
      const summary = await remote.convert(file, password);
      return signal.aborted ? undefined : { ...summary, file, remote };
    } catch (error) {
      if (signal.aborted) return undefined;
      close();
      const { code, message } = error as Failure;
      if (code !== "encrypted" || !wantsPassword(message)) {
        showFailure(name, code === "storage" ? UNREADABLE : message, onCancel);
        return undefined;
      }
    } finally {
      signal.removeEventListener("abort", close);
    }
    password = await askPassword(name, password !== undefined, onCancel);
  }
}
