// The test Worker, with limits to set, a bucket that can fail, and its storage laid open.
import { builtins, convert, runtimeStats } from "satchel-wasm";
import base, { Files } from "../../../js/support/worker/index.js";
import { sqlDump } from "../sql-dump.js";

const state = { paused: false, bucketDown: false, hiccups: 0, isHolding: true, held: 0 };

/** Keeps `held.txt` waiting while `isHolding` is set. */
const holding = {
  name: "holding",
  mimeTypes: ["text/plain"],
  roles: ["upload"],
  async process(source, mimeType, context) {
    if (context.filename === "held.txt") {
      state.held++;
      while (state.isHolding) await scheduler.wait(20);
      state.held--;
    }
    return builtins()[0].process(source, mimeType, context);
  },
};

function unreliable(bucket) {
  const down = () => Promise.reject(new Error("The bucket is down."));
  const get =
    (target, method) =>
    (...values) => {
      if (method === "createMultipartUpload" && state.hiccups > 0) {
        state.hiccups--;
        return Promise.reject(new Error("We encountered an internal error. (10001)"));
      }
      if (!state.bucketDown) return target[method](...values);
      const isHandle = method === "resumeMultipartUpload";
      return isHandle ? { uploadPart: down, complete: down, abort: down } : down();
    };
  return new Proxy(bucket, { get });
}

export class OpenFiles extends Files {
  options() {
    const options = super.options();
    return {
      ...options,
      bucket: unreliable(options.bucket),
      limits: this.env.LIMITS,
      preprocessors: [...(this.env.HOLDS ? [holding] : []), ...options.preprocessors],
      authorize: (request) => !request.headers.has("stranger"),
      onError() {},
    };
  }

  async alarm() {
    if (!state.paused) await super.alarm();
  }

  dump() {
    return sqlDump((sql) => this.ctx.storage.sql.exec(sql).toArray());
  }

  async usage() {
    const { storage } = this.ctx;
    const sql = "SELECT name FROM sqlite_master WHERE name LIKE 'satchel%'";
    return { tables: storage.sql.exec(sql).toArray().length, alarm: await storage.getAlarm() };
  }

  /** The alarm is no part of a dump, so it is set as if it were due. */
  async restore(sql) {
    this.ctx.storage.sql.exec(sql);
    await this.ctx.storage.setAlarm(Date.now());
  }

  storeDocument(sessionId, base64, filename) {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    return this.satchel.session(sessionId).documents.store(bytes, { filename });
  }

  callTool(sessionId, name, input) {
    return this.satchel.session(sessionId).tools.call(name, input);
  }

  forModel(sessionId, messages, options) {
    return this.satchel.session(sessionId).forModel(messages, options);
  }
}

const calls = {
  set: (_, change) => Object.assign(state, change),

  object: ({ SESSIONS }, name, method, ...values) => SESSIONS.getByName(name)[method](...values),

  /** Begins a multipart upload that has one part. */
  async beginParts({ BLOBS }, key, number, text) {
    const upload = await BLOBS.createMultipartUpload(key);
    return { token: upload.uploadId, receipt: (await upload.uploadPart(number, text)).etag };
  },

  blob: async ({ BLOBS }, key) => (await BLOBS.get(key)).text(),
};

/** What the command line reports, with the Markdown. */
async function report(request) {
  const options = JSON.parse(request.headers.get("options"));
  const outcome = await convert(await request.blob(), options).then(
    ({ markdown, capabilities, warnings }) => ({ markdown, capabilities, warnings }),
    ({ code, message }) => ({ error: { code, message } }),
  );
  return { ...outcome, stats: runtimeStats() };
}

export default {
  async fetch(request, env) {
    const [, route, name] = new URL(request.url).pathname.split("/");
    if (route === "report") return Response.json(await report(request));
    if (route !== "call") return base.fetch(request, env);
    return Response.json((await calls[name](env, ...(await request.json()))) ?? null);
  },
};
