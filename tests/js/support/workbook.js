import { crc32, deflateRawSync } from "node:zlib";
import { createSatchel, memoryStores } from "satchel-wasm";

const OFFICE = "http://schemas.openxmlformats.org";
const RELATIONS = `${OFFICE}/officeDocument/2006/relationships`;
const MAIN = `xmlns="${OFFICE}/spreadsheetml/2006/main"`;

function fields(...pairs) {
  return Buffer.concat(
    pairs.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

export function zip(members) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(members)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(bytes, { level: 1 });
    const sizes = [crc32(bytes), packed.length, bytes.length].map((it) => [4, it]);
    const shared = fields([2, 20], [2, 0], [2, 8], [4, 0x210000], ...sizes, [4, name.length]);
    const place = fields([6, 0], [4, 0], [4, offset]);
    directory.push(fields([4, 0x02014b50], [2, 20]), shared, place, name);
    bodies.push(Buffer.concat([fields([4, 0x04034b50]), shared, name, packed]));
    offset += bodies.at(-1).length;
  }
  const [list, count] = [Buffer.concat(directory), [2, bodies.length]];
  const end = fields([4, 0x06054b50], [4, 0], count, count, [4, list.length], [4, offset], [2, 0]);
  return Buffer.concat([...bodies, list, end]);
}

/** A cell is a text, a number, or `{ value, formula, shared, style }`. Styles: 1 a date, 2 `0%`. */
function cell(content, at) {
  if (content === null) return "";
  if (typeof content === "string")
    return `<c r="${at}" t="inlineStr"><is><t>${content}</t></is></c>`;
  const {
    value,
    formula = "",
    shared,
    style = 0,
  } = content.value === undefined ? { value: content } : content;
  const kind = shared === undefined ? "" : ` t="shared" si="${shared}"`;
  const computed = formula || kind ? `<f${kind}>${formula}</f>` : "";
  return `<c r="${at}" s="${style}"${value === "" ? ' t="str"' : ""}>${computed}<v>${value}</v></c>`;
}

/** `sheets` has each one's rows, or `{ rows, hidden, merged }`. */
export function workbook(sheets) {
  const links = (...all) =>
    `<Relationships xmlns="${OFFICE}/package/2006/relationships">${all
      .map(
        ([kind, target], id) =>
          `<Relationship Id="r${id}" Type="${RELATIONS}/${kind}" Target="${target}"/>`,
      )
      .join("")}</Relationships>`;
  const part = (sheet) => {
    const { rows = sheet, hidden = [], merged = [] } = sheet;
    const row = (cells, index) =>
      `<row r="${index + 1}"${hidden.includes(index + 1) ? ' hidden="1"' : ""}>${cells
        .map((it, column) => cell(it, String.fromCharCode(65 + column) + (index + 1)))
        .join("")}</row>`;
    const merges = merged.map((range) => `<mergeCell ref="${range}"/>`).join("");
    return `<worksheet ${MAIN}><sheetData>${rows.map(row).join("")}</sheetData><mergeCells>${merges}</mergeCells></worksheet>`;
  };
  const names = Object.keys(sheets);
  const list = names.map((name, id) => `<sheet name="${name}" sheetId="${id + 1}" r:id="r${id}"/>`);
  return zip({
    "[Content_Types].xml": `<Types xmlns="${OFFICE}/package/2006/content-types"/>`,
    "_rels/.rels": links(["officeDocument", "xl/workbook.xml"]),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${list.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": links(...names.map((_, id) => ["worksheet", `${id}.xml`]), [
      "styles",
      "styles.xml",
    ]),
    "xl/styles.xml": `<styleSheet ${MAIN}><cellXfs>${[0, 14, 9].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`,
    ...Object.fromEntries(names.map((name, id) => [`xl/${id}.xml`, part(sheets[name])])),
  });
}

/** A session with these files. `ask` gives a tool's text, after `Error: ` if it refused. */
export async function withUploads(files, options = memoryStores()) {
  const session = createSatchel(options).session("s");
  const ids = [];
  for (const [name, bytes, chosen] of Array.isArray(files) ? files : Object.entries(files)) {
    ids.push((await session.uploads.add(new File([bytes], name), chosen)).uploadId);
  }
  async function ask(tool, input, callOptions) {
    const { text, isError } = await session.tools.call(tool, input, callOptions);
    return isError ? `Error: ${text}` : text;
  }
  return { session, ids, ask, sql: (sql, upload) => ask("query_upload", { sql, upload }) };
}

/** The cells of a pipe table, without its header. */
export const rowsOf = (text) =>
  text
    .split("\n")
    .filter((line) => line.startsWith("|"))
    .slice(2)
    .map((line) =>
      line
        .slice(1, -1)
        .split(/(?<!\\)\|/)
        .map((it) => it.trim()),
    );
