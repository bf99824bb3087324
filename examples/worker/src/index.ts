import { routeToSession, SessionObject, type SessionObjectOptions } from "satchel-wasm/cloudflare";
import { openSession, SESSION_SECONDS, sessionOf } from "./session";

interface Env {
  SESSIONS: DurableObjectNamespace<Files>;
  BLOBS: R2Bucket;
}

export class Files extends SessionObject<Env> {
  protected options(): SessionObjectOptions {
    return {
      bucket: this.env.BLOBS,
      processingTimeoutMs: 240_000,
      // Once its cookie has run out, nobody could reach a session's files or remove them.
      limits: { expireIdleAfterMs: SESSION_SECONDS * 1000 },
      authorize: (request, { sessionId }) => sessionId === sessionOf(request),
    };
  }
}

export default {
  async fetch(request, env) {
    if (new URL(request.url).pathname === "/session") return openSession(request);
    return routeToSession(request, env.SESSIONS);
  },
} satisfies ExportedHandler<Env>;
