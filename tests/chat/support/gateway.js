import { request as forward } from "node:http";
import { listen } from "../../js/support/helpers.js";

/**
 * A proxy before the local server at `origin`, until the test `t` ends. `interfere(request,
 * response, count)` sees each request, with how often it has come, and returns true to end it there.
 */
export async function startGateway(t, origin, interfere) {
  const seen = [];
  const server = await listen((request, response) => {
    const { method, headers, url } = request;
    seen.push(`${method} ${url}`);
    const count = seen.filter((line) => line === seen.at(-1)).length;
    if (interfere(request, response, count)) return;
    const onward = forward(origin + url, { method, headers, agent: false }, (answer) => {
      if (response.destroyed) answer.resume();
      else answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    onward.on("error", () => response.destroy());
    request.on("error", () => onward.destroy()).pipe(onward);
  });
  t.after(server.close);
  const parts = () =>
    seen.filter((line) => line.startsWith("PUT")).map((line) => Number(line.split("/").at(-1)));
  return { url: server.url, seen, parts };
}
