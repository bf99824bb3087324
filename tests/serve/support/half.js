// Requests that stop half-way. What they have sent holds the words "lazy dog".
import { request } from "node:http";
import { until } from "../../conformance/support/client.js";
import { longText } from "../../js/support/fixtures.js";

/** Sends the start of `half.txt`, and returns the request once the host has stored some of it. */
export async function halfUpload(host, session) {
  const headers = { "content-type": "multipart/form-data; boundary=b" };
  const sending = request(`${host.url}/sessions/${session.id}/upload`, { method: "POST", headers });
  sending.write('--b\r\ncontent-disposition: form-data; name="file"; filename="half.txt"\r\n\r\n');
  sending.write(longText(2));
  await until("bytes are stored", () => host.holds("lazy dog", session));
  return sending;
}

/** Sends half of the first part, and returns the request once that has left. */
export async function halfPart(host, session, { uploadId, partSize }) {
  const url = `${host.url}/sessions/${session.id}/upload-parts/${uploadId}/1`;
  const sending = request(url, { method: "PUT", headers: { "content-length": partSize } });
  await new Promise((sent) => sending.write(longText(partSize / 2 ** 21), sent));
  return sending;
}
