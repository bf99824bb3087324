// Pages and Web Workers: the modules are fetched from beside the package, or the bundle.
import urls from "../../generated/urls.js";
import { installPlatform, PROCESS, runtimeOptions } from "../runtime/platform.js";

/** They bridge a dropped connection, and still tell a caller who is offline soon. */
const PAUSES_MS = [500, 1000, 2000];

async function retryBriefly<T>(download: () => Promise<T>): Promise<T> {
  for (const pause of PAUSES_MS) {
    try {
      return await download();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
  return download();
}

/** Reads the whole body, since a connection can also break in the middle of it. */
async function download(url: URL): Promise<Response> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`status ${response.status}`);
    const isPage = response.headers.get("content-type")?.startsWith("text/html");
    if (isPage) throw new Error("a web page came in its place");
    await response.clone().arrayBuffer();
    return response;
  } catch (cause) {
    throw new Error(`Satchel could not download ${url}: ${(cause as Error).message}.`, { cause });
  }
}

async function loadModule(path: string): Promise<WebAssembly.Module> {
  const url = urls[path]?.() as URL;
  const { retryDownload = retryBriefly } = runtimeOptions();
  const response = await retryDownload(() => download(url));
  const streams = response.headers.get("content-type") === "application/wasm";
  return streams
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

installPlatform({ loadModule, defaults: PROCESS });

export * from "../index.js";
