// Uploads every file of a folder to `satchel serve`, the Node handler and workerd, and lists those
// whose outcome or artifacts differ by a byte.
//
//   SATCHEL_CLI=dist/satchel node tests/scores/hosts.js FOLDER
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { filesIn, form } from "../js/support/helpers.js";
import { startNode } from "../js/support/node-host.js";
import { startTestWorker } from "../js/support/workerd.js";
import { Server } from "../serve/support/server.js";

async function outcomeOf(host, path) {
  const session = `${host.url}/sessions/scores`;
  const { uploadId } = await (
    await fetch(`${session}/upload`, form(readFileSync(path), basename(path)))
  ).json();
  const upload = `${session}/uploads/${uploadId}`;
  const {
    status,
    error,
    mimeType,
    capabilities,
    warnings,
    artifacts = [],
  } = await (await fetch(upload)).json();
  if (!status) throw new Error(`${host.url} did not take ${path}.`);
  for (const artifact of artifacts) {
    const response = await fetch(
      `${upload}/${artifact.path.split("/").map(encodeURIComponent).join("/")}`,
    );
    if (!response.ok) throw new Error(`${host.url} did not serve ${artifact.path} of ${path}.`);
    artifact.sha256 = createHash("sha256")
      .update(Buffer.from(await response.arrayBuffer()))
      .digest("hex");
  }
  await fetch(upload, { method: "DELETE" });
  return JSON.stringify({ status, error, mimeType, capabilities, warnings, artifacts });
}

const files = filesIn(process.argv[2]);
const hosts = await Promise.all([Server.create(), startNode(), startTestWorker()]);
let identical = 0;
try {
  for (const path of files) {
    const [serve, node, workerd] = await Promise.all(hosts.map((host) => outcomeOf(host, path)));
    if (serve === node && serve === workerd) identical++;
    else console.log(path, { serve, node, workerd });
  }
} finally {
  await Promise.all(hosts.map((host) => (host.close ?? host.dispose).call(host)));
}
console.log(`${identical} of ${files.length} files are byte-identical on the three hosts.`);
process.exitCode = identical === files.length ? 0 : 1;
