/**
 * Why something failed. [The reference](reference.md#errors) explains each code. A store or a
 * preprocessor may also use codes of its own.
 */
export type ErrorCode =
  | "encrypted"
  | "corrupt"
  | "too-large"
  | "limit-exceeded"
  | "unsupported"
  | "invalid-argument"
  | "forbidden"
  | "not-found"
  | "conflict"
  | "unavailable"
  | "overtaken"
  | "timeout"
  | "cancelled"
  | "crashed"
  | "storage"
  | (string & {});

/**
 * The class of every error that Satchel throws. Throw one from your own store or preprocessor to
 * choose its code.
 */
export class SatchelError extends Error {
  override readonly name = "SatchelError";
  readonly code: ErrorCode;
  /**
   * The HTTP status that fits the error. One that was made in JavaScript has a status only if it
   * was given one.
   */
  readonly status: number | undefined;

  constructor(
    code: ErrorCode,
    message: string,
    options: { status?: number; cause?: unknown } = {},
  ) {
    super(message, "cause" in options ? { cause: options.cause } : undefined);
    this.code = code;
    this.status = options.status;
  }
}

/** How a disk and a Durable Object say that they are full, which is no outage to wait out. */
const NO_ROOM = /\b(ENOSPC|EDQUOT|SQLITE_FULL)\b/;

/** Keeps a `SatchelError` as it is, and gives anything else the `code`. */
export function toSatchelError(thrown: unknown, code: ErrorCode): SatchelError {
  if (thrown instanceof SatchelError) return thrown;
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  const status = code === "storage" && NO_ROOM.test(message) ? 507 : undefined;
  return new SatchelError(code, message, { status, cause: thrown });
}

/** For the `catch` of a promise that a store has given. */
export function throwAsStorage(thrown: unknown): never {
  throw toSatchelError(thrown, "storage");
}
