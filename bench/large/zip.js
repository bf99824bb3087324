// Writes a ZIP archive of under 4 GiB as a stream.

import { constants, crc32, deflateRawSync } from "node:zlib";
import { pieces } from "./bytes.js";

const [STORED, DEFLATED] = [0, 8];
const SIZES_FOLLOW = 8;
const FIRST_OF_1980 = 0x21;
const LAST_BLOCK = Buffer.of(3, 0);

/** Little-endian numbers. Each digit of `widths` is the bytes of one. */
function record(widths, ...numbers) {
  const fields = numbers.map((number, at) => {
    const field = Buffer.alloc(Number(widths[at]));
    field.writeUIntLE(number, 0, field.length);
    return field;
  });
  return Buffer.concat(fields);
}

/** What the local header and the directory both say. */
const facts = ({ flags, method, crc, packed, size, name }) =>
  record("2222244422", 20, flags, method, 0, FIRST_OF_1980, crc, packed, size, name.length, 0);
const header = (entry) => Buffer.concat([record("4", 0x04034b50), facts(entry), entry.name]);

function* wholeMember(entry, data) {
  if (entry.name.toString().endsWith(".png")) entry.method = STORED;
  const packed = entry.method === STORED ? data : deflateRawSync(data);
  yield header(
    Object.assign(entry, { crc: crc32(data), packed: packed.length, size: data.length }),
  );
  yield packed;
}

function* streamedMember(entry, parts) {
  yield header(Object.assign(entry, { flags: SIZES_FOLLOW }));
  for (const piece of pieces(parts)) {
    const packed = deflateRawSync(piece, { finishFlush: constants.Z_SYNC_FLUSH });
    entry.crc = crc32(piece, entry.crc);
    entry.packed += packed.length;
    entry.size += piece.length;
    yield packed;
  }
  entry.packed += LAST_BLOCK.length;
  yield LAST_BLOCK;
  yield record("4444", 0x08074b50, entry.crc, entry.packed, entry.size);
}

/** Of pairs of a name and its content: a string, a buffer or a sequence of them. */
export function* zip(members) {
  const directory = [];
  let offset = 0;
  for (const [name, content] of members) {
    const entry = {
      name: Buffer.from(name),
      flags: 0,
      method: DEFLATED,
      crc: 0,
      packed: 0,
      size: 0,
    };
    const isWhole = typeof content === "string" || Buffer.isBuffer(content);
    const parts = isWhole
      ? wholeMember(entry, Buffer.from(content))
      : streamedMember(entry, content);
    const place = record("22244", 0, 0, 0, 0, offset);
    for (const part of parts) {
      offset += part.length;
      yield part;
    }
    directory.push(Buffer.concat([record("42", 0x02014b50, 20), facts(entry), place, entry.name]));
  }
  const [listing, count] = [Buffer.concat(directory), directory.length];
  yield listing;
  yield record("42222442", 0x06054b50, 0, 0, count, count, listing.length, offset, 0);
}
