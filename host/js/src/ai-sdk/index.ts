export { type IngestOptions, ingest } from "./ingest.js";
export { type MiddlewareOptions, satchelMiddleware } from "./middleware.js";
export { type SatchelTools, satchelTools, type ToolOutput, type ToolsOptions } from "./tools.js";
