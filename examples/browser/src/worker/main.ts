// The Web Worker. The page sends it a port for each file, so two files' answers cannot mix.
import { configureRuntime } from "satchel-wasm";
import { retry } from "../retry.ts";
import { serve } from "../rpc.ts";
import { OpenFile } from "./open-file.ts";

configureRuntime({
  retryDownload: (download) => retry(download, (isWaiting) => postMessage({ isWaiting })),
});

addEventListener("message", ({ ports: [port] }) => {
  serve(port, new OpenFile((progress) => port.postMessage({ progress })));
});

postMessage({ isReady: true });
