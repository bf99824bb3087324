/** Short, since a caller is waiting and the component has retries of its own. */
const PAUSES_MS = [100, 400, 1600];

/** Repeats a request to a store while it fails in a way that may pass by itself. */
export async function retrying<T>(
  request: () => Promise<T>,
  isTransient: (error: unknown) => boolean,
): Promise<T> {
  for (const pause of PAUSES_MS) {
    try {
      return await request();
    } catch (error) {
      if (!isTransient(error)) throw error;
      // The random part keeps requests that failed together from coming back together.
      await new Promise((resolve) => setTimeout(resolve, pause * (0.5 + Math.random())));
    }
  }
  return request();
}
