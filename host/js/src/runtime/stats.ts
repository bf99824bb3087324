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
  /** Instances of the `files` component that were ever created. */
  filesInstances: number;
  /** The largest sum of linear memory over the instances alive at one time. */
  peakMemoryBytes: number;
  /** Bytes that the components read from any source. */
  bytesRead: number;
  /** Calls from the components to sources, stores and preprocessors. */
  hostCalls: number;
}

export const hasJspi = "Suspending" in WebAssembly && "promising" in WebAssembly;

export const totals: RuntimeStats = {
  suspension: hasJspi ? "jspi" : "asyncify",
  converterInstances: 0,
  filesInstances: 0,
  peakMemoryBytes: 0,
  bytesRead: 0,
  hostCalls: 0,
};

let liveMemoryBytes = 0;

/** Notes that the instances in use or in a pool have grown, or with a negative count shrunk. */
export function countMemory(bytes: number): void {
  liveMemoryBytes += bytes;
  totals.peakMemoryBytes = Math.max(totals.peakMemoryBytes, liveMemoryBytes);
}

/** Memory is counted when a call ends. */
export function runtimeStats(): RuntimeStats {
  return { ...totals };
}
