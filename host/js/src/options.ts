/** Named strings, as the components take options. */
export type Properties = [string, string][];

/** How far a conversion has come. */
export interface Progress {
  /**
   * `queued` while an upload waits for its turn. In `converting`, the numbers count pages or bytes;
   * in `artifacts`, they count members, scans and images.
   */
  stage: string;
  done: number;
  /** The number at which the stage is done, or 0 if that is not known. */
  total: number;
}

/** The options that every slow call takes. */
export interface CallOptions {
  /** Aborting it makes the call fail as `cancelled`. */
  signal?: AbortSignal;
  /** Is called now and then while a file is converted. */
  onProgress?: (progress: Progress) => void;
}

/** Limits by their names in [the reference](reference.md#limits), such as `{ maxPages: 500 }`. */
export type Limits = Record<string, number>;

/** How a file is converted. [The reference](reference.md#options) has the defaults and details. */
export interface ProcessingOptions {
  /** Converts only these pages or slides, such as `"1-5,9"`. */
  pages?: string;
  /** Opens a locked file. */
  password?: string;
  /** The encoding of a text file, such as `"windows-1250"`, for when detecting it goes wrong. */
  encoding?: string;
  /** Whether embedded pictures are kept as artifacts. */
  images?: boolean;
  /** Whether the Markdown of the members of an archive or a mail is put into the file's own. */
  inlineMembers?: boolean;
  /**
   * Whether text that a reader cannot see is left out, which is the default, or kept and marked.
   */
  hiddenText?: "omit" | "keep";
  /** Whether tracked changes are shown, which is the default, or all accepted or rejected. */
  revisions?: "show" | "accept" | "reject";
  /** The milliseconds that converting the file, with all that is inside it, may take. */
  processingTimeoutMs?: number;
  limits?: Limits;
}

/** A later entry wins. */
export const property = (properties: Properties, name: string): string | undefined =>
  properties.findLast(([key]) => key === name)?.[1];

/** Flattens options: `{ limits: { maxPages: 5 } }` becomes `limits.maxPages`. */
export function toProperties(options: object, prefix = ""): Properties {
  return Object.entries(options).flatMap(([key, value]): Properties => {
    const name = prefix + key;
    if (value === undefined || value === null) return [];
    if (typeof value === "function" || name === "signal") return [];
    if (typeof value === "object" && !Array.isArray(value)) return toProperties(value, `${name}.`);
    return [[name, String(value)]];
  });
}
