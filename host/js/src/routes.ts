import type { Awaitable } from "./awaitable.js";
import type { Engine } from "./engine.js";
import { SatchelError } from "./errors.js";
import { defined } from "./outcome.js";
import type { Call } from "./runtime/call.js";
import { type Files, runFiles } from "./runtime/files.js";
import { platform } from "./runtime/platform.js";
import { Reader, sourceOf } from "./runtime/resources.js";
import { Body } from "./runtime/streams.js";
import { UploadSource } from "./source.js";

/** What a request would do. */
export interface Access {
  sessionId: string;
  uploadId?: string;
  action: "read" | "write" | "delete" | (string & {});
}

/** How `satchel.fetch` answers. */
export interface RouteOptions {
  /**
   * Decides each request before a store is touched. Only `true` lets it pass; a `Response` is
   * sent as it is, and anything else is 403.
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
  if (target === undefined) return refusal(404, "not_found", "There is no such route.");
  const head = { method: request.method, target, headers: [...request.headers] };
  let cors: [string, string][] = [];
  const own = (response: Response) => withHeaders(response, cors);
  try {
    const inspect = async (files: Files) => ({
      access: await files.routes.inspect(head),
      headers: await files.cors.headers(head),
    });
    const { access, headers } = await runFiles(engine.host, { lane: "quick" }, {}, inspect);
    cors = headers;
    if (access) {
      const { sessionId, uploadId, action } = access;
      const verdict = await authorize(request, defined({ sessionId, uploadId, action }));
      if (verdict instanceof Response) return own(verdict);
      if (verdict !== true) return own(refusal(403, "forbidden", "This request is not allowed."));
    }
    return await respond(engine, head, body, access?.sessionId);
  } catch (error) {
    if (engine.host.closing.triggered)
      return own(refusal(503, "session_closing", "The server is shutting down."));
    engine.onError(error);
    return own(refusal(500, "internal_error", "The request could not be handled."));
  }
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
  sessionId: string | undefined,
): Promise<Response> {
  const handle = async ({ routes }: Files, call: Call) => {
    const { content, ...response } = await routes.handle(head, new Reader(call, body, () => {}));
    if (content.tag === "bytes") return { ...response, content: content.val };
    return { ...response, content: { ...content.val, source: sourceOf(content.val.source) } };
  };
  const lane = ["POST", "PUT"].includes(head.method) ? "stream" : "quick";
  // What names no route was not authorized, and must not even set the stores' recovery off.
  const { status, headers, content, extra } = await (sessionId === undefined
    ? runFiles(engine.host, { lane: "quick" }, {}, handle)
    : engine.callerFor(sessionId).call(lane, {}, handle));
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

/** An answer that the component could not give, in the shape of its own. */
export function refusal(status: number, type: string, message: string): Response {
  return Response.json({ error: { type, message } }, { status });
}
