// Cloudflare Workers: the modules are compiled when the Worker is deployed.
import modules from "#modules";
import { SatchelError } from "../errors.js";
import { ISOLATE, installPlatform } from "../runtime/platform.js";

declare const FixedLengthStream: new (length: number) => TransformStream<Uint8Array, Uint8Array>;

async function loadModule(path: string): Promise<WebAssembly.Module> {
  const module = modules[path];
  if (module) return module;
  throw new SatchelError("unsupported", "This Worker was bundled without the renderer.");
}

installPlatform({
  loadModule,
  defaults: ISOLATE,
  bindsIoToRequests: true,
  withLength: (body, length) => body.pipeThrough(new FixedLengthStream(length)),
});

export * from "../index.js";
