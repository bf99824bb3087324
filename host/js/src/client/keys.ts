// Idempotency keys, with which the server knows a file that it has seen before.

const SAMPLE_BYTES = 64 << 10;

const hex = (bytes: Uint8Array) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

export const randomKey = () => hex(crypto.getRandomValues(new Uint8Array(16)));

/**
 * The same for the same file and `description`, also after a reload. A `Blob` has no date that
 * would show a change, and a page without HTTPS cannot hash, so there the key is random.
 */
export async function lastingKey(file: Blob, description: string): Promise<string> {
  if (!("lastModified" in file && crypto.subtle)) return randomKey();
  const ends = [file.slice(0, SAMPLE_BYTES), file.slice(-SAMPLE_BYTES)];
  const sample = new Blob([`${file.lastModified}${description}`, ...ends]);
  return hex(new Uint8Array(await crypto.subtle.digest("SHA-256", await sample.arrayBuffer())));
}
