// A SQLite database as SQL text. It imports nothing, so that it also runs inside workerd.

/** Without the tables of SQLite, Cloudflare and Miniflare. */
const SCHEMA = `SELECT type, name, sql FROM sqlite_master
  WHERE sql IS NOT NULL AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*' ORDER BY rowid`;

/** `query` answers SQL with an array of row objects. */
export function sqlDump(query) {
  const statements = query(SCHEMA).flatMap(({ type, name, sql }) => {
    const rows = type === "table" ? query(`SELECT * FROM ${name}`) : [];
    const insert = (row) => `INSERT INTO ${name} VALUES (${Object.values(row).map(literal)})`;
    return [sql, ...rows.map(insert)];
  });
  return statements.map((statement) => `${statement};\n`).join("");
}

function literal(value) {
  if (typeof value === "string") return `'${value.replaceAll("'", "''")}'`;
  if (value === null || typeof value !== "object") return String(value);
  const bytes = new Uint8Array(value);
  if (bytes.every((byte) => byte === 0)) return `zeroblob(${bytes.length})`;
  const text = asText(bytes);
  if (text !== undefined) return `CAST(${literal(text)} AS BLOB)`;
  return `X'${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}'`;
}

/** The bytes as a string, if they are UTF-8 that an editor and Git would leave as it is. */
export function asText(bytes) {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  return /\uFFFD|[^\n\P{Cc}]/u.test(text) ? undefined : text;
}
