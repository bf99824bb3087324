export type { Awaitable } from "./awaitable.js";
export type {
  Block,
  BlockType,
  Chunk,
  ChunkOptions,
  Location,
  MemberOptions,
  PageBox,
  Place,
} from "./blocks.js";
export { builtins } from "./builtins.js";
export { type Conversion, type ConvertOptions, convert } from "./convert.js";
export type { DueOptions } from "./engine.js";
export { type ErrorCode, SatchelError } from "./errors.js";
export type { Folder } from "./folder.js";
export { type ModelFiles, type OcrOptions, ocr } from "./ocr.js";
export type { CallOptions, Limits, ProcessingOptions, Progress } from "./options.js";
export type { Artifact, ArtifactRole, Capabilities, Warning } from "./outcome.js";
export type * from "./preprocessor.js";
export { type Picture, type RenderOptions, render } from "./render.js";
export type { Access, RouteOptions } from "./routes.js";
export { configureRuntime, type RuntimeOptions } from "./runtime/platform.js";
export { type RuntimeStats, runtimeStats, type Stats } from "./runtime/stats.js";
export { createSatchel, type Satchel, type SatchelOptions } from "./satchel.js";
export type { InlinedRun, InlineRunOptions } from "./session/ag-ui.js";
export type { Documents, StoreMessagesOptions, StoreOptions } from "./session/documents.js";
export type { MadeFile, MakingOptions } from "./session/making.js";
export type {
  FileReport,
  FormatOptions,
  ModelOptions,
  ModelRows,
  Provider,
  ProviderLimits,
  Reference,
} from "./session/model.js";
export type { Session } from "./session/session.js";
export type {
  McpOptions,
  McpResult,
  McpTool,
  SentFile,
  ToolChoice,
  ToolDefinition,
  ToolInputs,
  ToolOptions,
  ToolResult,
  Tools,
} from "./session/tools.js";
export type { Dropped, Turn, TurnFile, TurnImage } from "./session/turn.js";
export type { Parts, Upload } from "./session/upload.js";
export type {
  FileInfo,
  ListOptions,
  StoredFile,
  UploadOptions,
  UploadRef,
} from "./session/upload-input.js";
export type { Uploads } from "./session/uploads.js";
export { type FileInput, type RangeSource, UploadSource } from "./source.js";
export { memoryStores } from "./stores/memory.js";
export type * from "./stores/types.js";
