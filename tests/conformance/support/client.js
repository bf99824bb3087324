import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

/** Calls `probe` until it answers something truthy, and returns that. */
export async function until(what, probe) {
  for (let tries = 0; tries < 6000; tries++) {
    const found = await probe();
    if (found) return found;
    await sleep(10);
  }
  assert.fail(`gave up waiting until ${what}`);
}

/** The response's JSON, if it has the status. */
export async function expect(status, pending) {
  const response = await pending;
  const text = await response.text();
  assert.equal(response.status, status, text);
  return text ? JSON.parse(text) : undefined;
}

/** Asserts an error's status and its shape. */
export async function expectError(status, type, pending) {
  const { error } = await expect(status, pending);
  assert.equal(error.type, type);
  assert.ok(error.message.length > 0);
  return error;
}

export function form(name, content, fields = {}) {
  const body = new FormData();
  body.append("file", new Blob([content]), name);
  for (const [field, value] of Object.entries(fields)) body.append(field, value);
  return body;
}

/** One session of a host, through its routes alone. */
export class Client {
  /** `host.url` is read at each request, so that it can change with a restart. */
  constructor(host, id = randomUUID()) {
    this.host = host;
    this.id = id;
  }

  send(method, path, { headers, ...init } = {}) {
    const { url, token } = this.host;
    // A server may close an idle connection just as it is used again.
    const common = { connection: "close", ...(token && { authorization: `Bearer ${token}` }) };
    return fetch(`${url.replace(/\/$/, "")}/sessions/${this.id}${path}`, {
      method,
      headers: { ...common, ...headers },
      ...init,
    });
  }

  post(path, json, headers) {
    return this.send("POST", path, {
      body: JSON.stringify(json),
      headers: { "content-type": "application/json", ...headers },
    });
  }

  get(uploadId) {
    return expect(200, this.send("GET", `/uploads/${uploadId}`));
  }

  async list(query = "") {
    return (await expect(200, this.send("GET", `/uploads${query}`))).uploads;
  }

  /** Uploads a file, and returns its metadata once it is processed. */
  async upload(name, content, fields) {
    const body = form(name, content, fields);
    return this.get((await expect(201, this.send("POST", "/upload", { body }))).uploadId);
  }

  /** Uploads a file, and returns its id without waiting. */
  async queue(name, content) {
    const body = form(name, content);
    return (await expect(202, this.send("POST", "/upload-async", { body }))).uploadId;
  }

  settled(uploadId) {
    return until(`${uploadId} is processed`, async () => {
      const upload = await this.get(uploadId);
      return upload.status !== "processing" && upload;
    });
  }

  beginParts(filename, bytes, fields) {
    return expect(201, this.post("/upload-parts", { filename, size: bytes.length, ...fields }));
  }

  putPart({ uploadId, partSize }, number, bytes) {
    const body = bytes.subarray((number - 1) * partSize, number * partSize);
    return this.send("PUT", `/upload-parts/${uploadId}/${number}`, { body });
  }

  /** Sends the parts that the host lacks, and returns the metadata once the file is processed. */
  async finishParts(uploadId, bytes) {
    const parts = await expect(200, this.send("GET", `/upload-parts/${uploadId}`));
    for (let number = 1; number <= parts.partCount; number++) {
      if (!parts.received.includes(number)) await expect(204, this.putPart(parts, number, bytes));
    }
    await expect(202, this.send("POST", `/upload-parts/${uploadId}/complete`));
    return this.settled(uploadId);
  }

  /** Makes a stored upload, which is how a client without access to the store gets a blob. */
  async store(filename, content, fields) {
    const bytes = Buffer.from(content);
    return this.finishParts((await this.beginParts(filename, bytes, fields)).uploadId, bytes);
  }

  async download(uploadId, path) {
    const response = await this.send("GET", `/uploads/${uploadId}/${path}`);
    assert.equal(response.status, 200);
    return Buffer.from(await response.arrayBuffer());
  }
}
