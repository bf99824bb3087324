// Starts the Web Worker, and says when it or a part of Satchel waits for the network.
import type { Progress } from "satchel-wasm";
import { retry } from "../retry.ts";
import { connect, type Remote } from "../rpc.ts";
import type { OpenFile } from "../worker/open-file.ts";
import { showStrip } from "./dom.ts";

export type RemoteFile = Remote<OpenFile>;

const WAITING = "A part of Satchel could not be downloaded. Check your connection. Trying again…";

let waitingDownloads = 0;

function onWaiting(isWaiting: boolean): void {
  waitingDownloads += isWaiting ? 1 : -1;
  showStrip("#network", waitingDownloads > 0 ? WAITING : undefined);
}

function startWorker(): Promise<Worker> {
  const worker = new Worker(new URL("../worker/main.ts", import.meta.url), { type: "module" });
  return new Promise((resolve, reject) => {
    worker.addEventListener("error", reject);
    worker.addEventListener("message", ({ data }) => {
      if (data.isReady) resolve(worker);
      else onWaiting(data.isWaiting);
    });
  });
}

const started = retry(startWorker, onWaiting);

/** Calls queue in the port until the worker has started. */
export function newRemoteFile(onProgress: (progress: Progress) => void): RemoteFile {
  const { port1, port2 } = new MessageChannel();
  started.then((worker) => worker.postMessage(null, [port2]));
  port1.addEventListener("message", ({ data }) => {
    if (data.progress) onProgress(data.progress);
  });
  return connect<OpenFile>(port1);
}
