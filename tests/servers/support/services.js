// A real Postgres and a real S3 server, on loopback. `cargo xtask test` installs both.
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AwsClient } from "aws4fetch";
import pg from "pg";
import { run, scratchFolder } from "../../js/support/helpers.js";
import { freePorts, installed, startService } from "../../js/support/programs.js";

const KEYS = { accessKeyId: "tests", secretAccessKey: "a-secret-for-tests" };
const BUCKET = "files";
/** Postgres refuses to run as root. */
const USER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

export async function startPostgres(...settings) {
  const cwd = scratchFolder();
  chmodSync(cwd, 0o777);
  const [data, [port]] = [join(cwd, "data"), await freePorts(1)];
  // Its usual order of text is not that of bytes.
  const init = ["-D", data, "-U", "tests", "-A", "trust", "-E", "UTF8", "--no-sync"];
  const collation = ["--locale=C", "--locale-provider=icu", "--icu-locale=en"];
  await run(installed("postgresql", "initdb"), [...init, ...collation], { cwd, ...USER });
  const url = `postgres://tests@127.0.0.1:${port}/postgres`;
  const pool = new pg.Pool({ connectionString: url, allowExitOnIdle: true }).on("error", () => {});
  const all = ["listen_addresses=127.0.0.1", "unix_socket_directories=", ...settings];
  const args = ["-D", data, "-p", `${port}`, ...all.flatMap((setting) => ["-c", setting])];
  const postgres = {
    url,
    data,
    pool,
    rows: async (sql, ...values) => (await pool.query(sql, values)).rows,
    async start() {
      const options = { cwd, signal: "SIGINT", ...USER };
      const program = installed("postgresql", "postgres");
      postgres.stop = await startService(program, args, options, () => pool.query("SELECT 1"));
    },
  };
  await postgres.start();
  return postgres;
}

export async function startS3() {
  const cwd = scratchFolder();
  const credentials = [{ accessKey: KEYS.accessKeyId, secretKey: KEYS.secretAccessKey }];
  const actions = ["Admin", "Read", "Write", "List"];
  writeFileSync(
    join(cwd, "s3.json"),
    JSON.stringify({ identities: [{ name: "tests", credentials, actions }] }),
  );
  const ports = await freePorts(8);
  const flags = {
    dir: cwd,
    ip: "127.0.0.1",
    "ip.bind": "127.0.0.1",
    "master.peers": "none",
    "master.telemetry": false,
    "master.volumeSizeLimitMB": 256,
    "volume.max": 32,
    "volume.minFreeSpace": "100MiB",
    "filer.localSocket": join(cwd, "filer.sock"),
    s3: true,
    "s3.config": join(cwd, "s3.json"),
    "s3.localSocket": join(cwd, "s3.sock"),
    "s3.port.iceberg": 0,
  };
  for (const [index, part] of ["s3", "master", "volume", "filer"].entries()) {
    flags[`${part}.port`] = ports[2 * index];
    flags[`${part}.port.grpc`] = ports[2 * index + 1];
  }
  const endpoint = `http://127.0.0.1:${ports[0]}`;
  const client = new AwsClient({ ...KEYS, service: "s3", region: "us-east-1", retries: 0 });
  const send = (method, path, body) =>
    client.fetch(`${endpoint}/${BUCKET}${path}`, { method, body });
  const isUp = async () => {
    await send("PUT", "");
    return (await send("PUT", "/probe", "probe")).ok;
  };
  const args = ["server", ...Object.entries(flags).map(([name, value]) => `-${name}=${value}`)];
  const stop = await startService(installed("seaweedfs", "weed"), args, { cwd }, isUp);

  /** Each object below the prefix, with its ETag. */
  async function objects(prefix, after = "") {
    const query = new URLSearchParams({
      "list-type": 2,
      prefix: `${prefix}/`,
      "start-after": after,
    });
    const page = await (await send("GET", `?${query}`)).text();
    const found = Array.from(page.matchAll(/<Key>(.*?)<\/Key>.*?<ETag>(.*?)<\/ETag>/g), (it) =>
      it.slice(1),
    );
    const more = page.includes("<IsTruncated>true") ? await objects(prefix, found.at(-1)[0]) : [];
    return new Map([...found, ...more]);
  }
  const openParts = async () =>
    (await (await send("GET", "?uploads")).text()).match(/<Upload>/g) ?? [];
  return { options: { ...KEYS, endpoint, bucket: BUCKET }, send, objects, openParts, stop };
}

/** Both. `place()` gives a database and a prefix that nothing has used. */
export async function startServices(...settings) {
  const [postgres, s3] = await Promise.all([startPostgres(...settings), startS3()]);
  let count = 0;
  async function place() {
    const name = `place${++count}`;
    await postgres.rows(`CREATE DATABASE ${name}`);
    const url = postgres.url.replace(/postgres$/, name);
    const pool = new pg.Pool({ connectionString: url, allowExitOnIdle: true }).on(
      "error",
      () => {},
    );
    const env = {
      SATCHEL_JOURNAL: url,
      SATCHEL_STORE: `s3://${BUCKET}/${name}`,
      AWS_ENDPOINT_URL: s3.options.endpoint,
      AWS_ACCESS_KEY_ID: KEYS.accessKeyId,
      AWS_SECRET_ACCESS_KEY: KEYS.secretAccessKey,
      NO_PROXY: "127.0.0.1",
    };
    const rows = async (sql, ...values) => (await pool.query(sql, values)).rows;
    return {
      name,
      url,
      pool,
      env,
      rows,
      s3: { ...s3.options, prefix: name },
      objects: () => s3.objects(name),
    };
  }
  return { postgres, s3, place, stop: () => Promise.all([postgres.stop(), s3.stop()]) };
}
