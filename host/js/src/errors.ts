/** Why something failed. A store or a preprocessor may use codes of its own. */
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
  | "timeout"
  | "cancelled"
  | "crashed"
  | "storage"
  | (string & {});

/** Every error that Satchel throws. Throw one from a store or a preprocessor to choose the code. */
export class SatchelError extends Error {
  override readonly name = "SatchelError";
  readonly code: ErrorCode;
  /** The HTTP status that fits. An error that arose in JavaScript has one only if it was given. */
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

/** Keeps a `SatchelError` as it is, and gives anything else the `code`. */
export function toSatchelError(thrown: unknown, code: ErrorCode): SatchelError {
  if (thrown instanceof SatchelError) return thrown;
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  return new SatchelError(code, message, { cause: thrown });
}
