import { routeToSession, SessionObject, type SessionObjectOptions } from "satchel-wasm/cloudflare";

interface Env {
  SESSIONS: DurableObjectNamespace<Files>;
  BLOBS: R2Bucket;
}

/** Each visitor's session is the random id in a cookie. Put your own sign-in here. */
function sessionOf(request: Request): string | undefined {
  return request.headers.get("cookie")?.match(/(?:^|; )session=([\w-]+)/)?.[1];
}

export class Files extends SessionObject<Env> {
  protected options(): SessionObjectOptions {
    return {
      bucket: this.env.BLOBS,
      processingTimeoutMs: 240_000,
      authorize: (request, { sessionId }) => sessionId === sessionOf(request),
    };
  }
}

export default {
  async fetch(request, env) {
    if (new URL(request.url).pathname !== "/session") return routeToSession(request, env.SESSIONS);
    const sessionId = sessionOf(request) ?? crypto.randomUUID();
    const cookie = `session=${sessionId}; Path=/; HttpOnly; SameSite=Strict`;
    return Response.json({ sessionId }, { headers: { "set-cookie": cookie } });
  },
} satisfies ExportedHandler<Env>;
