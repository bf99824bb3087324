// Pages and Web Workers: the modules are fetched from beside the package, or the bundle.
import urls from "../../generated/urls.js";
import { installPlatform, PROCESS } from "../runtime/platform.js";

async function loadModule(path: string): Promise<WebAssembly.Module> {
  const url = urls[path]?.() as URL;
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded: status ${response.status}.`);
  const streams = response.headers.get("content-type") === "application/wasm";
  return streams
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

installPlatform({ loadModule, defaults: PROCESS });

export * from "../index.js";
