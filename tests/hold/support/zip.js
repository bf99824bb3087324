// Writes ZIP files, from members that may be packed already.
import { constants, crc32, deflateRawSync } from "node:zlib";

const MIB = 1 << 20;

/** Little-endian numbers, each as `[bytes, value]`. */
export function fields(...list) {
  const field = ([length, value]) => {
    const bytes = Buffer.alloc(length);
    bytes.writeUIntLE(value, 0, length);
    return bytes;
  };
  return Buffer.concat(list.map(field));
}

/** A ZIP member of `mebibytes` of one byte, which is never held unpacked. */
export function filled(byte, mebibytes) {
  const block = Buffer.alloc(MIB, byte);
  const packed = deflateRawSync(block, { finishFlush: constants.Z_FULL_FLUSH });
  let crc = 0;
  for (let count = 0; count < mebibytes; count++) crc = crc32(block, crc);
  const data = Buffer.concat([...Array(mebibytes).fill(packed), deflateRawSync("")]);
  return { data, crc, size: mebibytes * MIB };
}

const packed = (bytes) => ({ data: deflateRawSync(bytes), crc: crc32(bytes), size: bytes.length });

/** A ZIP file of `{ name: content }`, where a content may come from `filled`. */
export function zip(members) {
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [name, content] of Object.entries(members)) {
    const { data, crc, size } = content.data ? content : packed(Buffer.from(content));
    const method = fields([2, 20], [2, 0], [2, 8], [4, 0]);
    const sizes = fields([4, crc], [4, data.length], [4, size], [2, name.length], [2, 0]);
    const entry = Buffer.concat([
      Buffer.from("PK\x03\x04"),
      method,
      sizes,
      Buffer.from(name),
      data,
    ]);
    const place = fields([6, 0], [4, 0], [4, offset]);
    directory.push(Buffer.from("PK\x01\x02\x14\0"), method, sizes, place, Buffer.from(name));
    entries.push(entry);
    offset += entry.length;
  }
  const listing = Buffer.concat(directory);
  const count = [2, entries.length];
  const end = fields([4, 0], count, count, [4, listing.length], [4, offset], [2, 0]);
  return Buffer.concat([...entries, listing, Buffer.from("PK\x05\x06"), end]);
}
