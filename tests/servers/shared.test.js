// Both hosts on a real Postgres and a real S3 server.
import assert from "node:assert/strict";
import { chownSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import postgres from "postgres";
import { builtins, createSatchel } from "satchel-wasm";
import { postgresJournal } from "satchel-wasm/postgres";
import { s3Stores } from "satchel-wasm/s3";
import { Client, expect, until } from "../conformance/support/client.js";
import { assertConforms } from "../conformance/support/run.js";
import { noise, pdf, tar } from "../js/support/fixtures.js";
import { latch, ROOT, run } from "../js/support/helpers.js";
import { samplesOf } from "../js/support/samples.js";
import { CLI } from "../serve/support/server.js";
import { HOSTS, startHost } from "./support/hosts.js";
import { startServices } from "./support/services.js";

let services;
before(async () => {
  services = await startServices("fsync=off");
});
after(() => services.stop());

async function start(t, host, place, limits) {
  const server = await startHost(host, place, limits);
  t.after(() => server.stop());
  return server;
}

function inProcess(t, { pool, s3 }, options) {
  const satchel = createSatchel({ journal: postgresJournal(pool), ...s3Stores(s3), ...options });
  t.after(() => satchel.close());
  return satchel;
}

async function assertEmpty(place) {
  assert.deepEqual(await place.rows("SELECT session, name FROM satchel_logs"), []);
  assert.deepEqual([...(await place.objects()).keys(), ...(await services.s3.openParts())], []);
}

test("the stores keep the contract: in Rust, and in JS on pg and on Postgres.js", async (t) => {
  const place = await services.place();
  assert.equal(await run(CLI, ["check"], { env: place.env }), "The stores keep the contract.\n");
  const sql = postgres(place.url);
  t.after(() => sql.end());
  for (const pool of [place.pool, sql])
    assert.deepEqual(await inProcess(t, { ...place, pool }).checkStores(), []);
  await assertEmpty(place);
});

for (const host of Object.keys(HOSTS)) {
  test(`${host} passes the conformance suite, and keeps nothing of it`, async (t) => {
    const place = await services.place();
    await assertConforms(await start(t, host, place));
    await assertEmpty(place);
  });
}

test("what one host begins, the other finishes and reads", async (t) => {
  const place = await services.place();
  const hosts = await Promise.all(Object.keys(HOSTS).map((host) => start(t, host, place)));
  const [name, bytes] = ["Übung 100% #1+[a]~.txt", noise((5 << 20) + 9)];
  for (const order of [hosts, hosts.toReversed()]) {
    const [one, other] = order.map((host) => new Client(host, "s"));
    const { uploadId } = await one.upload("a.tar", tar({ [name]: "Inside" }));
    const path = `members/${encodeURIComponent(name)}`;
    assert.equal(String(await other.download(uploadId, path)), "Inside");
    assert.ok(
      (await place.objects()).has(`${place.name}/sessions/s/uploads/${uploadId}/members/${name}`),
    );

    const parts = await one.beginParts("big.xyz", bytes, { partSize: 1 });
    await expect(204, one.putPart(parts, 2, bytes));
    const { source } = await other.finishParts(parts.uploadId, bytes);
    assert.ok(bytes.equals(await one.download(parts.uploadId, "big.xyz")));
    assert.ok((await place.objects()).has(`${place.name}/blobs/${source.blobRef}`));
    await expect(204, other.send("DELETE", ""));
  }
  await assertEmpty(place);
});

test("a run that lasts keeps its lease, shows its progress, and stops for a purge elsewhere", async (t) => {
  const [place, limits, began] = [await services.place(), { leaseMs: 6000 }, latch()];
  let runs = 0;
  const endless = {
    name: "endless",
    mimeTypes: ["text/plain"],
    process() {
      began.open(++runs);
      return new Promise(() => {});
    },
  };
  const { uploads } = inProcess(t, place, {
    limits,
    preprocessors: [endless, ...builtins()],
  }).session("s");
  const { uploadId } = await uploads.add(new File(["Words"], "a.txt"), { wait: false });
  await began;
  const dueAt = async () =>
    Number(
      (await place.rows("SELECT due_at FROM satchel_logs WHERE name = $1", uploadId))[0].due_at,
    );
  const firstEnd = await dueAt();
  const other = new Client(await start(t, "satchel serve", place, limits), "s");
  await until("the first lease would have ended", () => Date.now() > firstEnd + 1500);
  const { status, attempts, progress } = await other.get(uploadId);
  assert.deepEqual([status, attempts, progress.stage, runs], ["processing", 1, "converting", 1]);
  await expect(204, other.send("DELETE", `/uploads/${uploadId}?purge=true`));
  await until("the run's process has tidied up", async () => (await place.objects()).size === 0);
});

test("the manual's serverless host works off its queue from a cron route", async (t) => {
  const place = await services.place();
  const { uploads } = inProcess(t, place, { wake() {} }).session("s");
  for (const page of ["One", "Two", "Three"])
    await uploads.add(new File([pdf(page)], "a.pdf"), { wait: false });
  const call = `console.log((await cron(new Request("http://localhost", { headers: { authorization: "Bearer c" } }))).status);
    process.exit();`;
  const script = samplesOf("docs/servers.md", "js")[0] + call;
  const env = {
    ...place.env,
    DATABASE_URL: place.url,
    BUCKET: place.s3.bucket,
    PREFIX: place.name,
    CRON_SECRET: "c",
  };
  assert.equal(
    await run(process.execPath, ["--input-type=module", "-e", script], { cwd: ROOT, env }),
    "204\n",
  );
  const statuses = (await place.rows("SELECT events FROM satchel_logs WHERE tag = 'pending'")).map(
    ({ events }) => events.some((event) => JSON.parse(event).type === "finished"),
  );
  assert.deepEqual(statuses, [true, true, true]);
});

test("a wrong key, bucket or table is named at the start", async () => {
  const place = await services.place();
  const check = (env) => run(CLI, ["check"], { env: { ...place.env, ...env } });
  await assert.rejects(check({ AWS_SECRET_ACCESS_KEY: "wrong" }), /SignatureDoesNotMatch/);
  await assert.rejects(check({ SATCHEL_STORE: "s3://absent/x" }), /NoSuchBucket/);
  await assert.rejects(check({ SATCHEL_STORE: "files" }), /s3:\/\/BUCKET\/PREFIX/);
  await place.rows("COMMENT ON TABLE satchel_logs IS 'Satchel journal, format 2'");
  await assert.rejects(check(), /needs a newer Satchel/);
  await assert.rejects(postgresJournal(place.pool).due(1), /needs a newer Satchel/);
});

test("over TLS, the database's certificate is checked", async () => {
  const [place, { data, rows }] = [await services.place(), services.postgres];
  const subject = ["-subj", "/CN=tests", "-addext", "subjectAltName=IP:127.0.0.1"];
  const files = ["-keyout", "server.key", "-out", "server.crt"];
  const leaf = ["-addext", "basicConstraints=CA:FALSE"];
  await run("openssl", ["req", "-x509", "-nodes", ...subject, ...leaf, ...files], { cwd: data });
  chownSync(join(data, "server.key"), statSync(data).uid, statSync(data).gid);
  await rows("ALTER SYSTEM SET ssl = on");
  await rows("SELECT pg_reload_conf()");
  await until("TLS is on", async () => (await rows("SHOW ssl"))[0].ssl === "on");
  const env = { ...place.env, SATCHEL_JOURNAL: `${place.url}?sslmode=verify-full` };
  await assert.rejects(run(CLI, ["check"], { env }), /certificate/);
  const trusted = { ...env, SSL_CERT_FILE: join(data, "server.crt") };
  assert.match(await run(CLI, ["check"], { env: trusted }), /keep the contract/);
});

test("/health tells while the journal is down, and the server outlasts that", async (t) => {
  const server = await start(t, "satchel serve", await services.place());
  const get = (path) => fetch(server.url + path);
  await services.postgres.stop();
  assert.equal((await get("/health")).status, 503);
  assert.match(await (await get("/metrics")).text(), /^satchel_journal_up 0$/m);
  await services.postgres.start();
  assert.equal((await get("/health")).status, 200);
  assert.equal((await new Client(server).upload("a.txt", "Back")).status, "ready");
  assert.match(
    await (await get("/metrics")).text(),
    /^satchel_store_requests_total{store="s3"} [1-9]/m,
  );
});
