// A local stand-in that speaks Anthropic's Messages API and OpenAI's Chat Completions.
import { json } from "node:stream/consumers";
import { listen } from "../../js/support/helpers.js";

/**
 * `answer(body, index)` gives a text, `{ tool, input }`, or `{ status, message }` for a refusal.
 * In Anthropic's dialect it may also give `{ text, stop }` with a reason to stop, or `{ pieces }`
 * with texts that are streamed as they come. The bodies are kept in `requests`. The server closes
 * when the test `t` ends.
 */
export async function startProvider(t, answer = () => "Done.") {
  const requests = [];
  const server = await listen(async (request, response) => {
    const body = await json(request);
    const index = requests.push(body) - 1;
    const reply = await answer(body, index);
    if (reply.status) return refuse(response, reply);
    const call = reply.tool && {
      id: `call_${index}`,
      name: reply.tool,
      json: JSON.stringify(reply.input),
    };
    const dialect = request.url.endsWith("/messages") ? anthropic : openai;
    if (!body.stream) {
      response.setHeader("content-type", "application/json");
      return response.end(JSON.stringify(dialect.whole(reply, call)));
    }
    response.setHeader("content-type", "text/event-stream");
    if (reply.pieces) return streamPieces(response, reply.pieces);
    response.end(eventStream(dialect.events(reply, call)));
  });
  t.after(server.close);
  return { url: server.url, requests };
}

function refuse(response, { status, message }) {
  response.writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" });
  response.end(JSON.stringify({ type: "error", error: { type: "api_error", message } }));
}

async function streamPieces(response, pieces) {
  const [start, blockStart, , ...end] = anthropic.events("");
  response.write(eventStream([start, blockStart]));
  for await (const piece of pieces) response.write(eventStream([anthropic.events(piece)[2]]));
  response.end(eventStream(end));
}

export const eventStream = (events) =>
  events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

const usage = { input_tokens: 1, output_tokens: 1 };

const textOf = (reply) => reply.text ?? reply;
const stopOf = (reply, call) => reply.stop ?? (call ? "tool_use" : "end_turn");

const anthropic = {
  whole: (reply, call) => ({
    type: "message",
    content: [
      call
        ? { type: "tool_use", id: call.id, name: call.name, input: JSON.parse(call.json) }
        : { type: "text", text: textOf(reply) },
    ],
    stop_reason: stopOf(reply, call),
    usage,
  }),
  events: (reply, call) => [
    { type: "message_start", message: { id: "message", role: "assistant", usage } },
    {
      type: "content_block_start",
      index: 0,
      content_block: call
        ? { type: "tool_use", id: call.id, name: call.name, input: {} }
        : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: call
        ? { type: "input_json_delta", partial_json: call.json }
        : { type: "text_delta", text: textOf(reply) },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: stopOf(reply, call) }, usage },
    { type: "message_stop" },
  ],
};

const openai = {
  whole: (content) => ({
    choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }],
  }),
  events(content, call) {
    const called = call && { name: call.name, arguments: call.json };
    const delta = call
      ? { tool_calls: [{ index: 0, id: call.id, type: "function", function: called }] }
      : { content };
    return [
      { choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }] },
    ];
  },
};

/** The files in a request of either API, in order, each with the role or block that holds it. */
export function filesIn({ messages }) {
  const visit = (content, place) =>
    [content].flat().flatMap((part) => {
      if (part?.type === "tool_result") return visit(part.content, "tool_result");
      const url = part?.file?.file_data ?? part?.image_url?.url;
      const [, type, data] = url?.match(/^data:(.*?);base64,(.*)/) ?? [
        null,
        part?.source?.media_type,
        part?.source?.data,
      ];
      return data ? { place, type, bytes: Buffer.from(data, "base64") } : [];
    });
  return messages.flatMap(({ role, content }) => visit(content, role));
}
