import { hasJspi } from "../abi/suspension.js";

/** What one conversion cost. */
export interface Stats {
  /** The largest sum of linear memory over the instances that it used at one time. */
  peakMemoryBytes: number;
  /** Bytes read from the file itself. */
  bytesRead: number;
  /** The reads that brought those bytes. */
  reads: number;
  /** Calls from the components to sources, stores and preprocessors. */
  hostCalls: number;
  elapsedMs: number;
}

/** What the process or isolate has spent so far. */
export interface RuntimeStats {
  /** How the components wait for a promise. */
  suspension: "jspi" | "asyncify";
  /** Instances of the converter that were ever created. */
  converterInstances: number;
  /** Instances of the `extras` component that were ever created. */
  extrasInstances: number;
  /** Instances of the `files` component that were ever created. */
  filesInstances: number;
  /** Instances of the `ocr` component that were ever created. */
  ocrInstances: number;
  /** Instances of the renderer that were ever created. */
  rendererInstances: number;
  /** Instances of the workbench that were ever created. */
  workbenchInstances: number;
  /** The sum of all linear memory, be it in use or not. */
  peakMemoryBytes: number;
  /** Bytes that the components read from any source. */
  bytesRead: number;
  /** Calls from the components to sources, stores and preprocessors. */
  hostCalls: number;
}

export const totals: RuntimeStats = {
  suspension: hasJspi ? "jspi" : "asyncify",
  converterInstances: 0,
  extrasInstances: 0,
  filesInstances: 0,
  ocrInstances: 0,
  rendererInstances: 0,
  workbenchInstances: 0,
  peakMemoryBytes: 0,
  bytesRead: 0,
  hostCalls: 0,
};

/** Notes that a memory has grown. None is ever dropped. */
export function countMemory(bytes: number): void {
  totals.peakMemoryBytes += bytes;
}

/** Memory is counted when a call ends. */
export function runtimeStats(): RuntimeStats {
  return { ...totals };
}
