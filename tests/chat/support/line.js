import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A network between a browser and the local server at `origin`, until the test `t` ends. */
export async function startLine(t, origin) {
  const sockets = new Set();
  let isDown = false;
  const server = createServer((near) => {
    if (isDown) return near.destroy();
    const far = connect(new URL(origin).port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.pipe(to);
      from.on("error", () => to.destroy());
      from.on("close", () => sockets.delete(from));
    }
    near.on("data", (bytes) => {
      if (bytes.includes("Upgrade: websocket")) far.isWebSocket = true;
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  function cut() {
    isDown = true;
    for (const socket of sockets) socket.destroy();
  }
  t.after(() => {
    cut();
    server.close();
  });
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    cut,
    mend() {
      isDown = false;
    },
    /** The open WebSockets stay open, and the browser gets nothing more from them. */
    silence() {
      for (const socket of sockets) if (socket.isWebSocket) socket.unpipe();
    },
  };
}
