const HEADER_BYTES = 8;
const IMPORT_SECTION = 2;
const MEMORY_SECTION = 5;
const DATA_SECTION = 11;
const MEMORY_KIND = 2;
const NO_MAXIMUM = 0;

/**
 * Makes a core module import its memory as `host.memory`. JavaScript can cap only a memory that
 * it creates itself.
 * @param {Uint8Array} core
 */
export function importMemory(core) {
  const sections = readSections(core);
  const memory = sectionOf(sections, MEMORY_SECTION);
  // After the count of memories and the flags of the first.
  const initialPages = readNumber(memory.body, 2).value;

  const imports = sectionOf(sections, IMPORT_SECTION);
  const count = readNumber(imports.body, 0);
  imports.body = Buffer.concat([
    number(count.value + 1),
    imports.body.subarray(count.end),
    name("host"),
    name("memory"),
    Buffer.of(MEMORY_KIND, NO_MAXIMUM),
    number(initialPages),
  ]);

  const kept = sections.filter((section) => section !== memory);
  const written = kept.flatMap(({ id, body }) => [Buffer.of(id), number(body.length), body]);
  return { bytes: Buffer.concat([core.subarray(0, HEADER_BYTES), ...written]), initialPages };
}

/**
 * Where a core module's stack ends, and where the statics start that it can change. The linker puts
 * the stack first, then a segment of constants, then one of other statics, and then the zeroed ones.
 * @param {Uint8Array} core
 */
export function layoutOf(core) {
  const { body } = sectionOf(readSections(core), DATA_SECTION);
  const count = readNumber(body, 0);
  if (count.value !== 2) throw new Error(`A core module has ${count.value} data segments, not 2.`);
  // A segment is a flag, `i32.const ADDRESS end`, and its bytes.
  const constants = readNumber(body, count.end + 2);
  const size = readNumber(body, constants.end + 1);
  const statics = readNumber(body, size.end + size.value + 2);
  return { stackTop: constants.value, staticsStart: statics.value };
}

/**
 * @param {{ id: number, body: Uint8Array }[]} sections
 * @param {number} id
 */
function sectionOf(sections, id) {
  const section = sections.find((each) => each.id === id);
  if (!section) throw new Error(`A core module lacks section ${id}.`);
  return section;
}

/** @param {Uint8Array} core */
function readSections(core) {
  const sections = [];
  for (let at = HEADER_BYTES; at < core.length; ) {
    const { value: size, end } = readNumber(core, at + 1);
    sections.push({ id: core[at], body: core.subarray(end, end + size) });
    at = end + size;
  }
  return sections;
}

/**
 * Reads an unsigned LEB128.
 * @param {Uint8Array} bytes
 * @param {number} start
 */
function readNumber(bytes, start) {
  let value = 0;
  for (let at = start; ; at++) {
    value += (bytes[at] & 0x7f) * 128 ** (at - start);
    if (bytes[at] < 0x80) return { value, end: at + 1 };
  }
}

/** @type {(value: number) => Buffer} */
function number(value) {
  if (value < 0x80) return Buffer.of(value);
  return Buffer.concat([Buffer.of((value & 0x7f) | 0x80), number(value >>> 7)]);
}

/** @param {string} text */
const name = (text) => Buffer.concat([number(text.length), Buffer.from(text)]);
