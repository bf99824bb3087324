import { retrying } from "../stores/retry.js";

/** The faults that Cloudflare says to retry. R2 tells its codes only in the message. */
const TRANSIENT = /\((10001|10043)\)/;

/** Repeats a call to R2 after a transient fault. One that sends a stream cannot be repeated. */
export function retryingR2<T>(call: () => Promise<T>): Promise<T> {
  return retrying(call, (error) => TRANSIENT.test(String(error)));
}
