// Cloudflare Workers: the modules are compiled when the Worker is deployed.
import ocr from "#ocr";
import renderer from "#renderer";
import workbench from "#workbench";
import core from "../../generated/modules/core.js";
import { SatchelError } from "../errors.js";
import { ISOLATE, installPlatform } from "../runtime/platform.js";

declare const FixedLengthStream: new (length: number) => TransformStream<Uint8Array, Uint8Array>;

const modules = { ...core, ...ocr, ...renderer, ...workbench };

async function loadModule(path: string): Promise<WebAssembly.Module> {
  const module = modules[path];
  if (module) return module;
  throw new SatchelError(
    "unsupported",
    `This Worker was bundled without the ${path.split("/")[0]}.`,
  );
}

installPlatform({
  loadModule,
  defaults: ISOLATE,
  bindsIoToRequests: true,
  lacksWorkbench: Object.keys(workbench).length === 0,
  withLength: (body, length) => body.pipeThrough(new FixedLengthStream(length)),
});

export * from "../index.js";
