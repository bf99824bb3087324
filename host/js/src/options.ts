/** Named strings, as the components take options. */
export type Properties = [string, string][];

/** How far a stage has come. */
export interface Progress {
  /** `converting` counts pages or bytes; `artifacts` counts members, scans and images. */
  stage: string;
  done: number;
  /** 0 if unknown. */
  total: number;
}

/** What every slow call takes. */
export interface CallOptions {
  /** Makes the call fail as `cancelled`. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Limits by their names in `docs/limits.md`, such as `{ maxPages: 500 }`. */
export type Limits = Record<string, number>;

/** How a file is converted. */
export interface ProcessingOptions {
  /** Only these pages or slides, such as `"1-5,9"`. */
  pages?: string;
  password?: string;
  /** That of a text file, such as `"windows-1250"`, where detecting it goes wrong. */
  encoding?: string;
  /** Whether embedded pictures are kept as artifacts. */
  images?: boolean;
  /** Whether the Markdown of the members of an archive or a mail follows in the content. */
  inlineMembers?: boolean;
  /** Text that nobody can see is left out, unless this is `"keep"`: then it is marked. */
  hiddenText?: "omit" | "keep";
  /** Tracked changes are shown, unless this settles them. */
  revisions?: "show" | "accept" | "reject";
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
