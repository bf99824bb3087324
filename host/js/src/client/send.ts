// The two ways in which a file reaches the server. Each returns the upload's id.
import type { Parts } from "../session/upload.js";
import { lastingKey, randomKey } from "./keys.js";
import { type ClientOptions, request, urlOf } from "./request.js";

export interface Transfer {
  file: Blob;
  filename: string;
  /** The options that the routes take. */
  fields: Record<string, string | number | boolean | undefined>;
  client: ClientOptions;
  onSent: (bytes: number) => void;
}

interface Queued {
  uploadId: string;
}

/** Enough to fill a line; few enough for a Worker that buffers each. */
const PARTS_AT_ONCE = 3;

export async function sendWhole({ file, filename, fields, client, onSent }: Transfer) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, String(value ?? ""));
  body.append("file", file, filename);
  const { uploadId } = await request<Queued>(client, {
    method: "POST",
    path: "upload-async",
    headers: { "idempotency-key": randomKey() },
    body,
    onSent: (share) => onSent(share * file.size),
  });
  return uploadId;
}

/** The keys under which this page is sending parts right now. */
const inUse = new Set<string>();

/**
 * Under a key that it knows, the server answers with the parts that it already has. A file that is
 * attached twice must become two uploads, so a key that is in use or done with gives way to the next.
 */
export async function sendInParts(transfer: Transfer) {
  const { file, filename, fields, client } = transfer;
  const post = <Answer>(path: string, body: string, headers = {}) =>
    request<Answer>(client, {
      method: "POST",
      path,
      headers: { "content-type": "application/json", ...headers },
      body,
    });
  const mimeType = file.type || undefined;
  const body = JSON.stringify({ ...fields, filename, mimeType, size: file.size });
  const firstKey = await lastingKey(file, body);
  for (let copy = 1; ; copy++) {
    const key = copy === 1 ? firstKey : `${firstKey}-${copy}`;
    const claim = urlOf(client.url, key);
    if (inUse.has(claim)) continue;
    inUse.add(claim);
    try {
      const parts = await post<Parts>("upload-parts", body, { "idempotency-key": key });
      if (await isComplete(parts, client)) continue;
      await sendMissing(transfer, parts);
      return (await post<Queued>(`upload-parts/${parts.uploadId}/complete`, "{}")).uploadId;
    } finally {
      inUse.delete(claim);
    }
  }
}

async function isComplete({ uploadId, partCount, received }: Parts, client: ClientOptions) {
  if (received.length < partCount) return false;
  return request(client, { path: `uploads/${uploadId}` }).then(
    () => true,
    (error) => (error.code === "not-found" ? false : Promise.reject(error)),
  );
}

async function sendMissing({ file, client, onSent }: Transfer, parts: Parts): Promise<void> {
  const { uploadId, partSize, partCount, received } = parts;
  const slice = (number: number) => file.slice((number - 1) * partSize, number * partSize);
  const sent = new Map(received.map((number) => [number, slice(number).size]));
  const report = () => onSent([...sent.values()].reduce((sum, bytes) => sum + bytes, 0));
  const numbers = Array.from({ length: partCount }, (_, index) => index + 1);
  const missing = numbers.filter((number) => !sent.has(number)).values();
  const ended = new AbortController();
  const { signal } = ended;
  // By hand, since Safari has `AbortSignal.any` only from 17.4 on.
  client.signal?.addEventListener("abort", () => ended.abort(client.signal?.reason), { signal });
  if (client.signal?.aborted) ended.abort(client.signal.reason);
  const sendInTurn = async () => {
    for (const number of missing) {
      const body = slice(number);
      const onSent = (share: number) => {
        sent.set(number, share * body.size);
        report();
      };
      const path = `upload-parts/${uploadId}/${number}`;
      await request({ ...client, signal }, { method: "PUT", path, body, onSent });
      onSent(1);
    }
  };
  report();
  await Promise.all(Array.from({ length: PARTS_AT_ONCE }, sendInTurn)).finally(() => ended.abort());
}
