// A PDF that needs a password, by the oldest scheme: RC4 with a key of 40 bits.
import { createHash } from "node:crypto";
import { pdf } from "./fixtures.js";

const PADDING = Buffer.from(
  "28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a",
  "hex",
);
const md5 = (...parts) => createHash("md5").update(Buffer.concat(parts)).digest();

function rc4(key, bytes) {
  const state = Array.from({ length: 256 }, (_, index) => index);
  const swap = (a, b) => {
    [state[a], state[b]] = [state[b], state[a]];
  };
  for (let i = 0, j = 0; i < 256; i++) {
    j = (j + state[i] + key[i % key.length]) % 256;
    swap(i, j);
  }
  let j = 0;
  return bytes.map((byte, index) => {
    const i = (index + 1) % 256;
    j = (j + state[i]) % 256;
    swap(i, j);
    return byte ^ state[(state[i] + state[j]) % 256];
  });
}

export function lockedPdf(password, ...pages) {
  const padded = Buffer.concat([Buffer.from(password), PADDING], 32);
  const [owner, allPermissions] = [rc4(md5(padded).subarray(0, 5), padded), Buffer.alloc(4, 255)];
  const key = md5(padded, owner, allPermissions, Buffer.from("id")).subarray(0, 5);
  const stream = /(\d+)( 0 obj\n<<[^\n]*>>\nstream\n)(.*?)(?=\nendstream)/gs;
  const encrypt = (_, number, head, data) => {
    const own = md5(key, Buffer.of(number, 0, 0, 0, 0)).subarray(0, 10);
    return number + head + rc4(own, Buffer.from(data, "latin1")).toString("latin1");
  };
  const hashes = `/O <${owner.toString("hex")}> /U <${rc4(key, PADDING).toString("hex")}>`;
  const entries = `/ID [(id) (id)] /Encrypt << /Filter /Standard /V 1 /R 2 /P -1 ${hashes} >>`;
  const file = pdf(...pages)
    .toString("latin1")
    .replace(stream, encrypt);
  return Buffer.from(file.replace("/Root", `${entries} /Root`), "latin1");
}
