// Declares each tool's input in TypeScript, from the schemas in the guest's table of tools.

/**
 * @typedef {{ type: string, description: string, items?: ObjectSchema }} Schema
 * @typedef {{ properties: Record<string, Schema>, required: string[] }} ObjectSchema
 */

/** @type {Record<string, string>} */
const TYPES = { string: "string", integer: "number", number: "number", boolean: "boolean" };

/** @type {(schema: Schema) => string} */
function typeOf({ type, items }) {
  if (items) return `${inputType(items)}[]`;
  return TYPES[type] ?? "Record<string, unknown>";
}

/** @param {ObjectSchema} schema */
function inputType({ properties, required }) {
  const fields = Object.entries(properties).map(([name, schema]) => {
    const mark = required.includes(name) ? "" : "?";
    return `    /** ${schema.description} */\n    ${name}${mark}: ${typeOf(schema)};\n`;
  });
  return `{\n${fields.join("")}  }`;
}

/** @param {{ name: string, description: string, inputSchema: string }[]} definitions */
export function toolTypes(definitions) {
  const tools = definitions.map(
    ({ name, description, inputSchema }) =>
      `  /** ${description} */\n  ${name}: ${inputType(JSON.parse(inputSchema))};\n`,
  );
  return `/** Each tool's input, by its name. */\nexport interface ToolInputs {\n${tools.join("")}}\n`;
}
