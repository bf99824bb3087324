// Declares each tool's input in TypeScript, from the schemas in the guest's table of tools.

const TYPES = { string: "string", integer: "number", number: "number", boolean: "boolean" };

function inputType({ properties, required }) {
  const field = ([name, { type, description }]) =>
    `    /** ${description} */\n    ${name}${required.includes(name) ? "" : "?"}: ${TYPES[type] ?? "unknown"};\n`;
  return `{\n${Object.entries(properties).map(field).join("")}  }`;
}

export function toolTypes(definitions) {
  const tools = definitions.map(
    ({ name, description, inputSchema }) =>
      `  /** ${description} */\n  ${name}: ${inputType(JSON.parse(inputSchema))};\n`,
  );
  return `/** Each tool's input, by its name. */\nexport interface ToolInputs {\n${tools.join("")}}\n`;
}
