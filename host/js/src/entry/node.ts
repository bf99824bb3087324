// Node, Deno and Bun: the modules are files beside the package.
import { readFile } from "node:fs/promises";
import urls from "../../generated/urls.js";
import { listFolder } from "../node/list-folder.js";
import { installPlatform, PROCESS } from "../runtime/platform.js";

installPlatform({
  loadModule: async (path) => WebAssembly.compile(await readFile(urls[path]?.() as URL)),
  defaults: PROCESS,
  listFolder,
});

export * from "../index.js";
