// Measures large files in workerd: one registered from R2, then fifty conversions in a row.
// Linux only, since it reads workerd's resident memory from /proc.
//
//   node tests/scores/workerd.js FOLDER    # holds images150.pdf and long.docx
import { openAsBlob } from "node:fs";
import { join } from "node:path";
import { json, until } from "../js/support/helpers.js";
import { startTestWorker } from "../js/support/workerd.js";
import { residentMib } from "./memory.js";

const MIB = 1 << 20;
const [folder, stored = "images150.pdf", repeated = "long.docx"] = process.argv.slice(2);

const worker = await startTestWorker();
const call = async (path, init) => (await fetch(worker.url + path, init)).json();

function check(holds, figures) {
  console.log(holds ? "ok  " : "MISS", figures);
  if (!holds) process.exitCode = 1;
}

async function put(name, key) {
  const body = await openAsBlob(join(folder, name));
  await call(`/bucket/${key}`, { method: "PUT", body });
  return body.size;
}

async function registerFromR2() {
  const blobRef = `sessions/big/${stored}`;
  const file = {
    filename: stored,
    mimeType: "application/octet-stream",
    size: await put(stored, blobRef),
    blobRef,
  };
  const { uploadId } = await call("/sessions/big/uploads/stored", json(file));
  const { status, error } = await until(() =>
    call(`/sessions/big/uploads/${uploadId}`).then(
      (upload) => upload.status !== "processing" && upload,
    ),
  );
  const { peakMemoryBytes, r2Calls } = await call("/stats");
  check(
    status === "ready" && peakMemoryBytes < 64 * MIB && r2Calls < 1000,
    `${stored} from R2: ${error ?? status}, ${(peakMemoryBytes / MIB).toFixed(1)} MiB of linear memory, ${r2Calls} R2 calls`,
  );
}

async function convertFiftyTimes() {
  await put(repeated, repeated);
  const resident = [];
  for (let round = 0; round < 50; round++) {
    const { message } = await call(`/convert/${repeated}`);
    if (message) throw new Error(message);
    resident.push(residentMib("workerd"));
  }
  const peaks = [0, 10, 20, 30, 40].map((start) => Math.max(...resident.slice(start, start + 10)));
  const { converterInstances } = await call("/stats");
  check(
    converterInstances === 1 && peaks[4] <= 1.1 * Math.max(...peaks.slice(0, 3)),
    `${repeated} fifty times: ${converterInstances} converter instance, peak resident MiB in each ten: ${peaks.join(", ")}`,
  );
}

await registerFromR2().then(convertFiftyTimes).finally(worker.close);
