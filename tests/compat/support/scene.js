// What both the recording and the test know of a fixture. Old fixtures rely on these values.
import { createHash } from "node:crypto";
import { expect, form } from "../../conformance/support/client.js";

export const SESSION = "kept";

/** A century, so that the half-sent upload never expires. */
export const LIMITS = { abandonAfterMs: 100 * 365 * 86_400_000 };

/** Only its short second part has been sent, which keeps a fixture small. */
export const HALF_SENT = { partSize: 5 << 20, lastPart: "The last part." };

export function halfSentBytes() {
  return Buffer.concat([Buffer.alloc(HALF_SENT.partSize, 7), Buffer.from(HALF_SENT.lastPart)]);
}

/** Sends the same file under the same idempotency key. */
export function sendKeyed(session) {
  const headers = { "idempotency-key": "once" };
  return expect(
    201,
    session.send("POST", "/upload", { headers, body: form("keyed.txt", "Once.") }),
  );
}

/** The SHA-256 of an upload's original and of each artifact, by path. */
export async function hashesOf(session, { uploadId, filename, status, artifacts = [] }) {
  const paths = status === "deleted" ? [] : [filename, ...artifacts.map(({ path }) => path)];
  const hashOf = async (path) => {
    const bytes = await session.download(uploadId, path);
    return [path, createHash("sha256").update(bytes).digest("hex")];
  };
  return Object.fromEntries(await Promise.all(paths.map(hashOf)));
}
