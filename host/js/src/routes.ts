import type { Access as WitAccess } from "../generated/files/interfaces/exports/satchel-files-routes.js";
import type { Awaitable } from "./awaitable.js";
import { Pieces } from "./bytes.js";
import type { Engine } from "./engine.js";
import { SatchelError } from "./errors.js";
import { defined } from "./outcome.js";
import { internalError, noSuchRoute, refusal } from "./refusal.js";
import type { Call } from "./runtime/call.js";
import { type Files, runFiles } from "./runtime/files.js";
import { platform } from "./runtime/platform.js";
import { Reader, sourceOf } from "./runtime/resources.js";
import { Body } from "./runtime/streams.js";
import { lendSink } from "./session/json.js";
import { UploadSource } from "./source.js";

/** What a request would do, for `authorize` to decide on. */
export interface Access {
  sessionId: string;
  uploadId?: string;
  action: "read" | "write" | "delete" | (string & {});
  /** Set on the routes for an agent: the tools, which reach the whole workspace, and `for-model`. */
  agent?: true;
}

/** The options for the [routes](routes.md), which `Satchel.fetch` answers. */
export interface RouteOptions {
  /**
   * Decides on each request before any store is touched. Return `true` to let it pass, or a
   * `Response` to send that instead. Anything else is answered with 403.
   */
  authorize?: (request: Request, access: Access) => Awaitable<boolean | Response>;
  /** What stands before `/sessions/` in the path, such as `/api`. */
  basePath?: string;
  /** The origins whose pages may call the routes, such as `["https://app.example"]`, or `["*"]`. */
  cors?: string[];
}

interface Head {
  method: string;
  target: string;
  headers: [string, string][];
}

/** @internal */
export async function handleRequest(
  engine: Engine,
  options: RouteOptions,
  request: Request,
): Promise<Response> {
  const body = new Body(request.body);
  try {
    return await answer(engine, options, request, body);
  } finally {
    // workerd resets a connection whose body is left unread, and the answer can be lost with it.
    if (platform().bindsIoToRequests) await body.discard();
    else body.close();
  }
}

async function answer(
  engine: Engine,
  { authorize, basePath = "" }: RouteOptions,
  request: Request,
  body: Body,
): Promise<Response> {
  if (!authorize) {
    const message =
      "satchel.fetch needs the authorize option: without it, anyone could read any session.";
    throw new SatchelError("invalid-argument", message);
  }
  const target = targetOf(request, basePath);
  if (target === undefined) return noSuchRoute();
  const head = { method: request.method, target, headers: [...request.headers] };
  let cors: [string, string][] = [];
  const withCors = (response: Response) => withHeaders(response, cors);
  try {
    const inspect = async (files: Files) => ({
      access: await files.routes.inspect(head),
      headers: await files.cors.headers(head),
    });
    const { access, headers } = await runFiles(engine.host, { lane: "quick" }, {}, inspect);
    cors = headers;
    const wanted = access && toAccess(access);
    if (wanted) {
      const verdict = await authorize(request, { ...wanted });
      if (verdict instanceof Response) return withCors(verdict);
      if (verdict !== true)
        return withCors(refusal(403, "forbidden", "This request is not allowed."));
    }
    return await respond(engine, head, body, wanted);
  } catch (error) {
    if (engine.host.closing.triggered)
      return withCors(refusal(503, "session_closing", "The server is shutting down."));
    engine.onError(error);
    return withCors(internalError());
  }
}

function toAccess({ sessionId, uploadId, action, extra }: WitAccess): Access {
  const agent = Object.fromEntries(extra).agent === "true" || undefined;
  return defined({ sessionId, uploadId, action, agent });
}

/** A response's own headers may be frozen. */
function withHeaders(response: Response, headers: [string, string][]): Response {
  const missing = headers.filter(([name]) => !response.headers.has(name));
  if (missing.length === 0) return response;
  const { status, statusText, body } = response;
  return new Response(body, { status, statusText, headers: [...response.headers, ...missing] });
}

/** The path from `basePath` on, with its query; none if it lies elsewhere. */
export function targetOf(request: Request, basePath: string): string | undefined {
  const { pathname, search } = new URL(request.url);
  const base = basePath.replace(/\/$/, "");
  return pathname.startsWith(`${base}/`) ? pathname.slice(base.length) + search : undefined;
}

async function respond(
  engine: Engine,
  head: Head,
  body: Body,
  access: Access | undefined,
): Promise<Response> {
  const handle = async ({ spooling }: Files, call: Call) => {
    const spool = new Pieces();
    const output = lendSink(call, { write: (bytes) => spool.push(bytes) });
    const { content, ...response } = await spooling.handle(
      head,
      new Reader(call, body, () => {}),
      output,
    );
    if (response.extra.some(([name]) => name === "spooled"))
      return { ...response, content: { source: spool, offset: 0, length: spool.size } };
    if (content.tag === "bytes") return { ...response, content: content.val };
    return { ...response, content: { ...content.val, source: sourceOf(content.val.source) } };
  };
  const hasBody = ["POST", "PUT"].includes(head.method);
  const lane = hasBody ? (access?.agent ? "model" : "stream") : "quick";
  // A request that names no route was not authorized, so it must not even start the stores' recovery.
  const { status, headers, content, extra } = await (access === undefined
    ? runFiles(engine.host, { lane: "quick" }, {}, handle)
    : engine.callerFor(access.sessionId).call(lane, {}, handle));
  const { cause } = Object.fromEntries(extra);
  if (cause) engine.onError(new SatchelError("storage", cause, { status }));
  if (head.method === "HEAD" || status === 204 || status === 304)
    return new Response(null, { status, headers });
  if (content instanceof Uint8Array)
    return new Response(content as Uint8Array<ArrayBuffer>, { status, headers });
  const length = Number(content.length);
  const stream = UploadSource.from(content.source).stream(Number(content.offset), length);
  return new Response(platform().withLength?.(stream, length) ?? stream, { status, headers });
}
