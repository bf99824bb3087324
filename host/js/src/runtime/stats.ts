import { hasJspi } from "../abi/suspension.js";

/** What one conversion cost. */
export interface Stats {
  /** The most WebAssembly memory that it used at one time. */
  peakMemoryBytes: number;
  /** Bytes read from the file itself. */
  bytesRead: number;
  /** The number of reads that brought those bytes. */
  reads: number;
  /** Calls from the components to sources, stores and preprocessors. */
  hostCalls: number;
  elapsedMs: number;
}

/** What Satchel has used so far in this process or isolate. */
export interface RuntimeStats {
  /**
   * How WebAssembly waits for a promise here: natively with JSPI, or through the slower Asyncify.
   */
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
  /** All WebAssembly memory, whether it is in use or not. It never shrinks. */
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

/**
 * Returns what Satchel has used so far in this process or isolate. A call's memory is counted once
 * the call has ended.
 */
export function runtimeStats(): RuntimeStats {
  return { ...totals };
}
