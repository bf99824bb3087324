/** The faults that Cloudflare says to retry. R2 tells its codes only in the message. */
const TRANSIENT = /\((10001|10043)\)/;
const PAUSES_MS = [100, 400, 1600];

/** Repeats a call to R2 after a transient fault. One that sends a stream cannot be repeated. */
export async function retrying<T>(call: () => Promise<T>): Promise<T> {
  for (const pause of PAUSES_MS) {
    try {
      return await call();
    } catch (error) {
      if (!TRANSIENT.test(String(error))) throw error;
      await new Promise((resolve) => setTimeout(resolve, pause * (0.5 + Math.random())));
    }
  }
  return call();
}
