// The Node host on Postgres and S3, as a process that is called like `satchel serve`.
import { parseArgs } from "node:util";
import pg from "pg";
import { createSatchel } from "satchel-wasm";
import { nodeHandler } from "satchel-wasm/node";
import { postgresJournal } from "satchel-wasm/postgres";
import { s3Stores } from "satchel-wasm/s3";
import { listen } from "../../js/support/helpers.js";

const { env } = process;
const { values } = parseArgs({
  allowPositionals: true,
  options: { listen: { type: "string" }, set: { type: "string", multiple: true, default: [] } },
});
const [bucket, prefix] = env.SATCHEL_STORE.replace("s3://", "").split("/");
const satchel = createSatchel({
  journal: postgresJournal(
    new pg.Pool({ connectionString: env.SATCHEL_JOURNAL }).on("error", console.error),
  ),
  ...s3Stores({
    bucket,
    prefix,
    endpoint: env.AWS_ENDPOINT_URL,
    accessKeyId: env.AWS_ACCESS_KEY_ID,
    secretAccessKey: env.AWS_SECRET_ACCESS_KEY,
  }),
  limits: Object.fromEntries(values.set.map((pair) => pair.replace("limits.", "").split("="))),
  authorize: () => true,
});
console.log(`Listening on ${(await listen(nodeHandler(satchel))).url}`);
