// Declares each tool's input in TypeScript, from the schemas in the guest's table of tools.

const TYPES = { string: "string", integer: "number", number: "number", boolean: "boolean" };

function typeOf({ type, items }) {
  if (items) return `${inputType(items)}[]`;
  return TYPES[type] ?? "Record<string, unknown>";
}

function inputType({ properties, required }) {
  const field = ([name, schema]) =>
    `    /** ${schema.description} */\n    ${name}${required.includes(name) ? "" : "?"}: ${typeOf(schema)};\n`;
  return `{\n${Object.entries(properties).map(field).join("")}  }`;
}

export function toolTypes(definitions) {
  const tools = definitions.map(
    ({ name, description, inputSchema }) =>
      `  /** ${description} */\n  ${name}: ${inputType(JSON.parse(inputSchema))};\n`,
  );
  return `/** Each tool's input, by its name. */\nexport interface ToolInputs {\n${tools.join("")}}\n`;
}
