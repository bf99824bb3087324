// Cloudflare Workers: the modules are compiled when the Worker is deployed.
import modules from "../../generated/modules.js";
import { ISOLATE, installPlatform } from "../runtime/platform.js";

declare const FixedLengthStream: new (length: number) => TransformStream<Uint8Array, Uint8Array>;

installPlatform({
  loadModule: async (path) => modules[path] as WebAssembly.Module,
  defaults: ISOLATE,
  bindsIoToRequests: true,
  withLength: (body, length) => body.pipeThrough(new FixedLengthStream(length)),
});

export * from "../index.js";
