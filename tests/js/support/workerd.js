// Real workerd, running what wrangler would deploy.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Miniflare } from "miniflare";
import { Agent, setGlobalDispatcher } from "undici";
import { ROOT, run, scratchFolder } from "./helpers.js";

// workerd closes an idle connection, perhaps just as it is used again. So `fetch` keeps none.
setGlobalDispatcher(new Agent({ pipelining: 0 }));

/** Bundles the Worker in `project` with `wrangler deploy --dry-run`, and returns the output folder. */
export async function bundle(project, variables) {
  const out = scratchFolder();
  const wrangler = join(ROOT, "node_modules/wrangler/bin/wrangler.js");
  // No telemetry, no check for updates, and no logs in the home folder.
  const env = {
    WRANGLER_SEND_METRICS: "false",
    WRANGLER_HIDE_BANNER: "true",
    XDG_CONFIG_HOME: scratchFolder(),
    ...variables,
  };
  await run(process.execPath, [wrangler, "deploy", "--dry-run", "--outdir", out], {
    cwd: project,
    env,
  });
  return out;
}

/** Runs a bundle. `objects` maps bindings to classes; what is stored lies in `state`. */
export async function startWorkerd(bundled, { objects, state = scratchFolder(), ...options }) {
  const wasm = readdirSync(bundled).filter((name) => name.endsWith(".wasm"));
  const miniflare = new Miniflare({
    modulesRoot: bundled,
    modules: [
      { type: "ESModule", path: join(bundled, "index.js") },
      ...wasm.map((name) => ({ type: "CompiledWasm", path: join(bundled, name) })),
    ],
    compatibilityDate: "2026-04-01",
    durableObjects: Object.fromEntries(
      Object.entries(objects).map(([binding, className]) => [
        binding,
        { className, useSQLite: true },
      ]),
    ),
    r2Buckets: ["BLOBS"],
    defaultPersistRoot: state,
    host: "127.0.0.1",
    cf: false,
    ...options,
  });
  const { origin } = await miniflare.ready;
  const inspectorUrl = () => miniflare.getInspectorURL();
  return { url: origin, state, inspectorUrl, close: () => miniflare.dispose() };
}

let testBundle;

/** The Worker in `worker/`. */
export async function startTestWorker(options) {
  testBundle ??= bundle(join(import.meta.dirname, "worker"));
  return startWorkerd(await testBundle, {
    objects: { SESSIONS: "Files", TENANTS: "Tenant" },
    ...options,
  });
}
