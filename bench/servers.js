// Uploads a second on Postgres and S3, for one and for two processes of each host, and the requests
// that each upload costs the stores. It needs the programs that `cargo xtask test` installs.
//
//   SATCHEL_CLI=dist/satchel node bench/servers.js

import { Agent, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, expect, form } from "../tests/conformance/support/client.js";
import { pdf } from "../tests/js/support/fixtures.js";
import { inParallel, listen, until } from "../tests/js/support/helpers.js";
import { HOSTS, startHost } from "../tests/servers/support/hosts.js";
import { startServices } from "../tests/servers/support/services.js";
import { rounded, spread, table } from "./figures.js";
import { median } from "./statistics.js";

const ROUNDS = 5;
const UPLOADS = 100;
const WARM_UP = 20;
const SENDERS = 16;
/** None, and about what S3 takes from within its region. */
const DELAYS_MS = [0, 20];
const FILE = pdf("Ships rose by a tenth.", "Trains fell.");

const services = await startServices("shared_preload_libraries=pg_stat_statements");

/** Stands before S3, to count its requests and to hold each up. */
async function startRelay(delayMs) {
  const [relay, agent] = [{ requests: 0 }, new Agent({ keepAlive: true })];
  const server = await listen(async (incoming, outgoing) => {
    relay.requests++;
    if (delayMs > 0) await sleep(delayMs);
    const { method, headers, url: path } = incoming;
    const onward = request(
      services.s3.options.endpoint,
      { method, headers, path, agent },
      (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward).on("error", () => outgoing.destroy());
  });
  return Object.assign(relay, server);
}

/** Until all are converted. */
async function send(place, servers, count) {
  await inParallel(SENDERS, Array(count).keys(), (number) => {
    const session = new Client(servers[number % servers.length], `s${number % SENDERS}`);
    return expect(202, session.send("POST", "/upload-async", { body: form("a.pdf", FILE) }));
  });
  const waiting = "SELECT 1 FROM satchel_logs WHERE due_at IS NOT NULL LIMIT 1";
  await until(async () => (await place.rows(waiting)).length === 0);
}

async function statements({ name }) {
  const sql = `SELECT coalesce(sum(calls), 0) AS calls FROM pg_stat_statements JOIN pg_database ON oid = dbid
    WHERE datname = $1 AND query NOT LIKE 'SELECT $1 FROM%'`;
  return Number((await services.postgres.rows(sql, name))[0].calls);
}

async function measure({ host, processes, delayMs }) {
  const [place, relay] = [await services.place(), await startRelay(delayMs)];
  const env = { ...place.env, AWS_ENDPOINT_URL: relay.url };
  const servers = await Promise.all(
    Array.from({ length: processes }, () => startHost(host, { env })),
  );
  try {
    await send(place, servers, WARM_UP * processes);
    const [s3, postgres, start] = [relay.requests, await statements(place), performance.now()];
    await send(place, servers, UPLOADS);
    const rate = (UPLOADS * 1000) / (performance.now() - start);
    return {
      rate,
      s3: (relay.requests - s3) / UPLOADS,
      postgres: ((await statements(place)) - postgres) / UPLOADS,
    };
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
    await place.pool.end();
    relay.close();
  }
}

try {
  await services.postgres.rows("CREATE EXTENSION pg_stat_statements");
  const cases = Object.keys(HOSTS).flatMap((host) =>
    [1, 2].map((processes) => ({ host, processes, runs: DELAYS_MS.map(() => []) })),
  );
  // Taking turns spreads the machine's noise over all cases.
  for (let round = 0; round < ROUNDS; round++) {
    for (const each of cases) {
      for (const [index, delayMs] of DELAYS_MS.entries())
        each.runs[index].push(await measure({ ...each, delayMs }));
    }
  }
  const rate = (runs) => spread(runs.map((run) => run.rate));
  const count = (runs, store) => rounded(median(runs.flat().map((run) => run[store])));
  const rates = DELAYS_MS.map(
    (delayMs) => `Uploads a second, S3 ${delayMs ? `${delayMs} ms away` : "at hand"}`,
  );
  const rows = cases.map(({ host, processes, runs }) => [
    host,
    processes,
    ...runs.map(rate),
    count(runs, "s3"),
    count(runs, "postgres"),
  ]);
  console.log(
    table(
      ["Host", "Processes", ...rates, "S3 requests an upload", "Postgres statements an upload"],
      rows,
    ),
  );
} finally {
  await services.stop();
}
