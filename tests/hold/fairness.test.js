// No session waits for another's wait. The tests hold the others until the end, so none is timed.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";
import { Client, expect, until } from "../conformance/support/client.js";
import { tar } from "../js/support/fixtures.js";
import { startFor } from "./support/hosts.js";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const member = (index) => [`${index}.txt`, `Member ${index}`];
const archive = (members) => tar(Object.fromEntries(times(members, member)));

async function open(t, { url }) {
  const socket = connect(new URL(url).port, "127.0.0.1").on("error", () => {});
  t.after(() => socket.destroy());
  await once(socket, "connect");
  return socket;
}

/** Sends all of an upload but its end. `finish` sends that, and resolves to the status. */
async function slowUpload(t, host, session) {
  const head = '--b\r\ncontent-disposition: form-data; name="file"; filename="slow.txt"\r\n\r\n';
  const [start, end] = [head + "Slowly. ".repeat(12_000), "\r\n--b--\r\n"];
  const socket = await open(t, host);
  socket.write(
    `POST /sessions/${session.id}/upload HTTP/1.1\r\nhost: localhost\r\n` +
      "content-type: multipart/form-data; boundary=b\r\n" +
      `content-length: ${start.length + end.length}\r\n\r\n${start}`,
  );
  const answer = once(socket, "data").then(([bytes]) => Number(`${bytes}`.split(" ")[1]));
  return () => {
    socket.write(end);
    return answer;
  };
}

test("in a Worker, an upload is answered while three sessions wait and forty send slowly", async (t) => {
  const host = await startFor(t, "workerd", { hasHold: true });
  const waiting = times(3, () => new Client(host).upload("held.txt", "Held"));
  const senders = times(40, () => new Client(host));
  const finishers = await Promise.all(senders.map((session) => slowUpload(t, host, session)));
  await until("three are held", async () => (await host.call("set", {})).held === 3);
  for (const session of senders) await until("it sends", () => host.holds("slow.txt", session));

  const small = await new Client(host).upload("small.txt", "Small");
  assert.equal(small.extractedContent.trim(), "Small");
  assert.equal((await host.call("set", {})).held, 3);

  await host.call("set", { isHolding: false });
  for (const { status } of await Promise.all(waiting)) assert.equal(status, "ready");
  assert.deepEqual(
    await Promise.all(finishers.map((finish) => finish())),
    times(40, () => 201),
  );
});

test("in a Worker, five large archives at once leave linear memory where one leaves it", async (t) => {
  const host = await startFor(t, "workerd");
  const linearMemory = async () => (await expect(200, fetch(`${host.url}/stats`))).peakMemoryBytes;
  const bytes = archive(1000);
  const convert = async (session) => {
    const { status, artifacts } = await session.settled(await session.queue("a.tar", bytes));
    assert.deepEqual([status, artifacts.length], ["ready", 2001]);
  };
  await convert(new Client(host));
  const afterOne = await linearMemory();
  await Promise.all(times(5, () => convert(new Client(host))));
  const afterFive = await linearMemory();
  assert.ok(afterFive < afterOne + (2 << 20) && afterFive < 96 << 20, `${afterOne}, ${afterFive}`);
});

for (const name of ["serve", "node"]) {
  test(`${name} runs another session's upload before the end of a long queue`, async (t) => {
    const host = await startFor(t, name, { flags: name === "serve" ? ["--concurrency", "1"] : [] });
    const [busy, other, bytes] = [new Client(host), new Client(host), archive(100)];
    await Promise.all(times(30, () => busy.queue("a.tar", bytes)));
    const { status } = await other.settled(await other.queue("small.txt", "Small"));
    const queued = (await busy.list("?brief=true")).filter((it) => it.status === "processing");
    assert.equal(status, "ready");
    assert.ok(queued.length > 0);
  });
}

test("serve answers although silent and slow peers hold every connection", async (t) => {
  const host = await startFor(t, "serve", { flags: ["--max-connections", "4"] });
  const silent = await Promise.all(times(2, () => open(t, host)));
  await Promise.all(times(2, () => slowUpload(t, host, new Client(host))));
  const dismissed = Promise.any(silent.map((socket) => once(socket.resume(), "close")));
  assert.equal((await new Client(host).upload("small.txt", "Small")).status, "ready");
  await dismissed;
});
