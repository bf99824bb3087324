// Uploads from a browser. Nothing here loads WebAssembly.
export { type ErrorCode, SatchelError } from "../errors.js";
export type { Progress } from "../options.js";
export type { Artifact, Capabilities, Warning } from "../outcome.js";
export { downloadUrl, type FilePart, uploadIdOf } from "./part.js";
export { type ClientOptions, isNetworkFault } from "./request.js";
export { deleteSession, get, limits, remove, type ServerLimits } from "./session.js";
export { type Listed, type ListOptions, list, type Processed, processed } from "./state.js";
export { type ReprocessOptions, reprocess, type UploadOptions, upload } from "./upload.js";
