// The routes, open to all, and a few more through which tests look inside the isolate.
import { DurableObject } from "cloudflare:workers";
import { builtins, convert, createSatchel, memoryStores, ocr, runtimeStats } from "satchel-wasm";
import {
  cloudflareStores,
  r2Files,
  r2Source,
  routeToSession,
  SessionObject,
} from "satchel-wasm/cloudflare";

let r2Calls = 0;

function counted(bucket) {
  const get =
    (target, method) =>
    (...values) => {
      r2Calls++;
      return target[method](...values);
    };
  return new Proxy(bucket, { get });
}

/** Never ends the first run of `stall.txt`, and leaves a mark in R2 at each. */
function stalling(bucket) {
  const [builtin] = builtins();
  async function process(source, mimeType, context) {
    if (context.filename === "stall.txt") {
      await bucket.put(`attempt-${context.attempt}`, "started");
      if (context.attempt === 1) await scheduler.wait(3_600_000);
    }
    return builtin.process(source, mimeType, context);
  }
  return { name: "stalling", mimeTypes: ["text/plain"], roles: ["upload"], process };
}

/** Never begins page 2 in the first run, and leaves a mark in R2 for each page that it reads. */
function watchedOcr(bucket) {
  const reader = ocr({ models: () => r2Files(bucket, "models/") });
  async function process(source, mimeType, context) {
    if (context.page === 2 && context.attempt === 1) {
      await bucket.put("stalled", "");
      await scheduler.wait(3_600_000);
    }
    await bucket.put(`read/${context.page}-in-run-${context.attempt}`, "");
    return reader.process(source, mimeType, context);
  }
  return { ...reader, process };
}

export class Files extends SessionObject {
  options() {
    const { BLOBS, OCR, STALL, SESSIONS: namespace } = this.env;
    const preprocessors = [
      STALL && stalling(BLOBS),
      OCR && watchedOcr(BLOBS),
      ...builtins(),
    ].filter(Boolean);
    return {
      bucket: counted(BLOBS),
      namespace,
      preprocessors,
      authorize: () => true,
    };
  }

  async fork(from, to) {
    await this.satchel.session(from).fork(to);
  }
}

/** Somebody else's object, with a table and an alarm of its own. */
export class Tenant extends DurableObject {
  async host() {
    const { storage } = this.ctx;
    const alarm = Date.now() + 3_600_000;
    await storage.setAlarm(alarm);
    storage.sql.exec("CREATE TABLE files (name TEXT)");
    const wakes = [];
    const satchel = createSatchel({
      ...cloudflareStores({ storage, tablePrefix: "my_" }),
      wake: (at) => wakes.push(at),
    });
    const { uploads } = satchel.session("guest");
    const queued = await uploads.add(new File(["a guest's file"], "a.txt"), { wait: false });
    await scheduler.wait(50);
    const before = (await uploads.get(queued)).status;
    await satchel.runDue();
    const after = (await uploads.get(queued)).status;
    const tables = storage.sql
      .exec("SELECT name FROM sqlite_master WHERE type = 'table'")
      .toArray();
    const keptAlarm = (await storage.getAlarm()) === alarm;
    await storage.deleteAll();
    const afterWipe = (await uploads.add(new File(["again"], "b.txt"))).status;
    return {
      before,
      after,
      afterWipe,
      keptAlarm,
      woken: wakes.length > 0,
      tables: tables.map(({ name }) => name),
    };
  }

  alarm() {}

  checkStores() {
    const stores = cloudflareStores({ storage: this.ctx.storage, bucket: this.env.BLOBS });
    return createSatchel({ ...stores, wake() {} }).checkStores();
  }

  /** Dies while it holds the isolate's only converter. */
  async dieConverting() {
    let reads = 0;
    const range = (_, length) => {
      if (++reads === 3) this.ctx.abort();
      return scheduler.wait(1).then(() => new Uint8Array(length).fill(97));
    };
    await convert({ size: 8 << 20, name: "a.txt", range });
  }
}

async function conversion(file, filename) {
  try {
    const { markdown, stats } = await convert(file, { filename });
    return Response.json({ markdown, stats });
  } catch ({ code, message }) {
    return Response.json({ code, message }, { status: 400 });
  }
}

export default {
  async fetch(request, env) {
    const [, route, ...rest] = new URL(request.url).pathname.split("/");
    const key = rest.join("/");
    switch (route) {
      case "tools": {
        const tools = await createSatchel(memoryStores()).session("s").tools.definitions();
        return Response.json(tools.map(({ name }) => name));
      }
      case "stats":
        return Response.json({ ...runtimeStats(), r2Calls });
      case "convert":
        return conversion(
          request.body ? await request.blob() : await r2Source(env.BLOBS, key),
          key,
        );
      case "bucket":
        if (request.method === "PUT") await env.BLOBS.put(key, request.body);
        return Response.json((await env.BLOBS.list({ prefix: key })).objects.map(({ key }) => key));
      case "fork":
        await env.SESSIONS.getByName(rest[0]).fork(...rest);
        return new Response();
      case "tenant":
        return env.TENANTS.getByName(key)
          [key]()
          .then(Response.json, (error) => new Response(error.stack, { status: 500 }));
      default:
        return routeToSession(request, env.SESSIONS);
    }
  },
};
