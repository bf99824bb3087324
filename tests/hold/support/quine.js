// A ZIP file whose one member is that same file. Deflate can say "the next bytes as they are" and
// "the last bytes again", which is enough for a stream that unpacks to its own text.
import assert from "node:assert/strict";
import { crc32 } from "node:zlib";
import { fields, zip } from "./zip.js";

/** Both instructions are padded to this length, so that one can quote or repeat the other. */
const UNIT = 10;
const LOCAL_HEADER_BYTES = 30;

/** What follows a stored block's three bits of header. */
const storedLength = (length) => fields([2, length], [2, length ^ 0xffff]);

/** An empty stored block, and the header of one that holds the next `length` bytes. */
const literal = (length) =>
  Buffer.concat([Buffer.of(0), storedLength(0), Buffer.of(0), storedLength(length)]);

/** Bits in the order of the stream: a Huffman code starts with its highest, a number its lowest. */
const code = (value, width) => value.toString(2).padStart(width, "0");
const number = (value, width) => [...code(value, width)].reverse().join("");

/** A length or a distance: the code of its range, of `2 ** step` for each doubling, and the rest. */
function ranged(value, step, firstCode, width) {
  const extra = Math.floor(Math.log2(value)) - step;
  const range = firstCode + (extra << step) + (value >> extra);
  return code(range, width) + number(value % (1 << extra), extra);
}

/** Repeats the last `length` bytes. From 35 to 114 of them, that takes one unit. */
function repeat(length, isLast = false) {
  const fixedBlock = (codes) => `0${number(1, 2)}${codes}${code(0, 7)}`;
  const match = ranged(length - 3, 2, 1, 7) + ranged(length - 1, 1, 0, 5);
  // The two empty blocks fill the unit, and the stored one ends it on a whole byte.
  const bits = `${fixedBlock(match)}${fixedBlock("")}${Number(isLast)}${number(0, 2)}`;
  const bytes = bits
    .match(/.{1,8}/g)
    .map((byte) => Number.parseInt([...byte].reverse().join(""), 2));
  const unit = Buffer.concat([Buffer.from(bytes), storedLength(0)]);
  assert.equal(unit.length, UNIT);
  return unit;
}

/** A Deflate stream that unpacks to `head`, itself and `tail`. */
function deflateQuine(head, tail) {
  const [L0, L1, L4, R4] = [literal(0), literal(UNIT), literal(4 * UNIT), repeat(4 * UNIT)];
  const [LH, RH] = [literal(head.length + UNIT), repeat(head.length + UNIT)];
  const [LT, RT] = [literal(tail.length + UNIT), repeat(tail.length + UNIT, true)];
  // A row is an instruction and the bytes that it quotes. The output starts behind the stream, and
  // overtakes it at the repeats.
  const rows = [
    [LH, head, LH],
    [RH],
    [L1, RH],
    [L1, L1],
    [L4, RH, L1, L1, L4],
    [R4],
    [L4, R4, L4, R4, L4],
    [R4],
    [L4, R4, L0, L0, LT],
    [R4],
    [L0],
    [L0],
    [LT, RT, tail],
    [RT],
  ];
  return Buffer.concat(rows.flat());
}

/**
 * The checksum that is true of the file which states it. Each bit of the stated one flips fixed
 * bits of the error, so this is a system of 32 linear equations, solved by elimination.
 */
function solveChecksum(fileWith) {
  const errorOf = (crc) => crc32(fileWith(crc >>> 0)) ^ crc;
  const pivots = new Map();
  function reduce(error, crc) {
    const pivot = pivots.get(Math.clz32(error));
    return pivot ? reduce(error ^ pivot.error, crc ^ pivot.crc) : { error, crc };
  }
  for (let bit = 0; bit < 32; bit++) {
    const row = reduce(errorOf(1 << bit) ^ errorOf(0), 1 << bit);
    if (row.error) pivots.set(Math.clz32(row.error), row);
  }
  const { error, crc } = reduce(errorOf(0), 0);
  assert.equal(error, 0, "No checksum fits this member name.");
  return crc >>> 0;
}

/** `name` is the member's. */
export function zipQuine(name) {
  const start = LOCAL_HEADER_BYTES + name.length;
  /** The quine with the headers of a file whose stream is as long as `data`. */
  function around(data, crc) {
    const size = zip({ [name]: { data, crc, size: 0 } }).length;
    const file = zip({ [name]: { data, crc, size } });
    const [head, tail] = [file.subarray(0, start), file.subarray(start + data.length)];
    return [head, deflateQuine(head, tail), tail];
  }
  const [, stream] = around(Buffer.alloc(0), 0);
  const fileWith = (crc) => Buffer.concat(around(stream, crc));
  return fileWith(solveChecksum(fileWith));
}
