import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { chunksOf } from "../bytes.js";
import { internalError, refusal } from "../refusal.js";
import type { Satchel } from "../satchel.js";

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Serves `satchel.fetch` from `node:http` or Express. Bodies stream in both directions. */
export function nodeHandler(satchel: Pick<Satchel, "fetch">): Handler {
  return async (incoming, outgoing) => {
    const response = await answer(satchel, incoming);
    // Many clients read no answer before they have sent their whole body.
    incoming.resume();
    outgoing.writeHead(response.status, [...response.headers].flat());
    // A download that fails half-way can only be cut off, which `pipeline` does.
    await pipeline(response.body ? chunksOf(response.body) : [], outgoing).catch(() => {});
  };
}

async function answer(
  satchel: Pick<Satchel, "fetch">,
  incoming: IncomingMessage,
): Promise<Response> {
  const chunks = incoming.iterator({ destroyOnReturn: false });
  let request: Request;
  try {
    request = toRequest(incoming, chunks);
  } catch {
    return refusal(400, "parse_error", "The request is malformed.");
  }
  try {
    return await satchel.fetch(request);
  } catch (error) {
    console.error(error);
    return internalError();
  } finally {
    chunks.return?.().then(() => incoming.resume());
  }
}

function toRequest(incoming: IncomingMessage, chunks: AsyncIterator<Uint8Array>): Request {
  const { method = "GET", url = "/", headers } = incoming;
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>) => {
    const { done, value } = await chunks.next();
    if (done) controller.close();
    else controller.enqueue(value);
  };
  const scheme = "encrypted" in incoming.socket ? "https" : "http";
  const { origin } = new URL(`${scheme}://${headers.host ?? "localhost"}`);
  const init = {
    method,
    headers: Object.entries(headers).flatMap(([name, values = []]) =>
      [values].flat().map((value): [string, string] => [name, value]),
    ),
    body:
      method === "GET" || method === "HEAD"
        ? null
        : new ReadableStream({ pull }, { highWaterMark: 0 }),
    duplex: "half",
  };
  return new Request(url.startsWith("/") ? origin + url : url, init);
}
