// Three processes take 300 uploads. One is killed, and one frozen and resumed, each in a run.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, expect, form } from "../conformance/support/client.js";
import { pdf, tar } from "../js/support/fixtures.js";
import { inParallel, until } from "../js/support/helpers.js";
import { startHost } from "./support/hosts.js";
import { startServices } from "./support/services.js";

const UPLOADS = 300;
const SESSIONS = ["s0", "s1", "s2", "s3", "s4"];
/** Short, so that what the dead process leaves falls due. A busy machine may cost further runs. */
const LIMITS = { leaseMs: 5000, abandonAfterMs: 10_000, maxRuns: 9, maxLocalArtifactBytes: 2000 };
/** A process that is alive renews or ends its leases within this time. */
const SILENCE_MS = 2500;
const LEASED = `SELECT name, version FROM satchel_logs WHERE array_to_string(events, '') LIKE '%"type":"leased"%'`;

const wordsOf = (number) => `This is file ${number}.`;

/** The archive's larger member becomes a blob. */
function fileOf(number) {
  const words = wordsOf(number);
  if (number % 10 === 0) return ["a.tar", tar({ "a.txt": words, "b.bin": Buffer.alloc(3000, 1) })];
  return number % 2 ? ["a.txt", words] : ["a.pdf", pdf(words)];
}

let services;
before(async () => {
  services = await startServices("fsync=off");
});
after(() => services.stop());

class Cluster {
  ids = new Map();
  #next = 0;

  constructor(place, servers) {
    this.place = place;
    this.alive = servers;
  }

  /** As a client behind a load balancer does: under one key, until some process answers. */
  async send(first) {
    const number = this.#next++;
    const [name, bytes] = fileOf(number);
    const upload = await until(async () => {
      const server = first ?? this.alive[Math.floor(Math.random() * this.alive.length)];
      const init = {
        body: form(name, bytes, { inlineMembers: "true" }),
        headers: { "idempotency-key": `${number}` },
      };
      first = undefined;
      const sent = this.session(number, server).send("POST", "/upload-async", init);
      return sent.then((answer) => answer.status === 202 && answer.json()).catch(() => false);
    });
    this.ids.set(number, upload.uploadId);
  }

  sendUpTo(count) {
    return inParallel(
      8,
      Array(Math.max(0, count - this.#next)).fill(),
      () => this.#next < UPLOADS && this.send(),
    );
  }

  session(number, server = this.alive.at(-1)) {
    return new Client(server, SESSIONS[number % SESSIONS.length]);
  }

  /** Leaves the server frozen in a run, and returns the ids of what it holds and what was sent to it. */
  async freezeInRun(server) {
    const leases = async () =>
      (await this.place.rows(LEASED)).map(({ name, version }) => `${name} ${version}`);
    const sending = [];
    for (;;) {
      assert.ok(this.#next < UPLOADS, "the process was never caught in a run");
      await this.send(server);
      if (this.#next < UPLOADS) sending.push(this.send(server));
      await sleep(Math.random() * 30);
      server.signal("SIGSTOP");
      const before = await leases();
      if (before.length > 0) await sleep(SILENCE_MS);
      const held = (await leases()).filter((lease) => before.includes(lease));
      if (held.length > 0) return { held: held.map((lease) => lease.split(" ")[0]), sending };
      server.signal("SIGCONT");
    }
  }

  async logOf(id) {
    const [{ events }] = await this.place.rows(
      "SELECT events FROM satchel_logs WHERE name = $1",
      id,
    );
    return events.map((event) => JSON.parse(event).type);
  }

  /** Until no log waits for work. */
  settle() {
    return until(
      async () =>
        (await this.place.rows("SELECT 1 FROM satchel_logs WHERE due_at IS NOT NULL")).length === 0,
    );
  }
}

for (const hosts of [
  ["satchel serve", "Node", "satchel serve"],
  ["Node", "satchel serve", "satchel serve"],
]) {
  test(`with ${hosts[0]} killed and ${hosts[1]} frozen, no upload is lost, finished twice or leaked`, async (t) => {
    const place = await services.place();
    const servers = await Promise.all(hosts.map((host) => startHost(host, place, LIMITS)));
    t.after(() => Promise.all(servers.map((server) => server.stop())));
    const [killed, frozen, healthy] = servers;
    const cluster = new Cluster(place, servers);

    await cluster.sendUpTo(80);
    const dead = await cluster.freezeInRun(killed);
    cluster.alive = [frozen, healthy];
    await killed.stop();
    await Promise.all([cluster.sendUpTo(160), ...dead.sending]);
    const isFinished = async (id) => (await cluster.logOf(id)).includes("finished");
    for (const id of dead.held) await until(() => isFinished(id));

    const late = await cluster.freezeInRun(frozen);
    cluster.alive = [healthy];
    await cluster.sendUpTo(240);
    await cluster.settle();
    const objectsBefore = await place.objects();
    const logsBefore = await Promise.all(late.held.map((id) => cluster.logOf(id)));
    frozen.signal("SIGCONT");
    cluster.alive = [frozen, healthy];
    await Promise.all([cluster.sendUpTo(UPLOADS), ...late.sending]);
    await cluster.settle();

    for (const held of [dead.held, late.held]) {
      const logs = await Promise.all(held.map((id) => cluster.logOf(id)));
      assert.ok(logs.flat().includes("takenOver"), `${logs}`);
    }
    const ends = (log) => log.filter((type) => ["started", "finished", "failed"].includes(type));
    for (const [index, id] of late.held.entries())
      assert.deepEqual(ends(await cluster.logOf(id)), ends(logsBefore[index]));

    const listed = await Promise.all(SESSIONS.map((_, number) => cluster.session(number).list()));
    assert.equal(cluster.ids.size, UPLOADS);
    assert.deepEqual(
      listed
        .flat()
        .map((it) => it.uploadId)
        .sort(),
      [...cluster.ids.values()].sort(),
    );
    const expected = [];
    await inParallel(8, cluster.ids, async ([number, id]) => {
      const session = cluster.session(number, frozen);
      const { status, basePath, path, artifacts } = await session.get(id);
      assert.equal(status, "ready");
      assert.ok(String(await session.download(id, "content.md")).includes(wordsOf(number)));
      assert.equal((await cluster.logOf(id)).filter((type) => type === "finished").length, 1);
      const local = [
        ...artifacts.filter((it) => !it.blobRef).map((it) => it.path),
        "meta.json",
        "content.index",
      ];
      const files = [path, ...local.map((name) => `${basePath}/${name}`)].map(
        (file) => `sessions/${session.id}/${file}`,
      );
      expected.push(
        ...files,
        ...artifacts.flatMap(({ blobRef }) => (blobRef ? `blobs/${blobRef}` : [])),
      );
    });
    const objects = await place.objects();
    const keys = [...objects.keys()].map((key) => key.slice(place.name.length + 1));
    const isMembersIndex = (key) => /\/converted\/.*\/content\.index$/.test(key);
    assert.deepEqual(keys.filter((key) => !isMembersIndex(key)).sort(), expected.sort());
    for (const [key, etag] of objectsBefore) assert.equal(objects.get(key), etag, key);

    for (const number of SESSIONS.keys())
      await expect(204, cluster.session(number).send("DELETE", ""));
    const logs = await place.rows("SELECT session, name FROM satchel_logs");
    assert.deepEqual(
      [logs, [...(await place.objects())], await services.s3.openParts()],
      [[], [], []],
    );
  });
}
