const FIRST_PAUSE_MS = 500;
/** Short enough that the page goes on soon after the network is back. */
const LONGEST_PAUSE_MS = 4000;

/** Tries until it works. `onWaiting` hears `true` at the first fault, and `false` at the end. */
export async function retry<T>(
  download: () => Promise<T>,
  onWaiting: (isWaiting: boolean) => void,
): Promise<T> {
  for (let faults = 0; ; faults++) {
    try {
      const result = await download();
      if (faults > 0) onWaiting(false);
      return result;
    } catch (error) {
      console.warn(error);
      if (faults === 0) onWaiting(true);
      const pause = Math.min(FIRST_PAUSE_MS * 2 ** faults, LONGEST_PAUSE_MS);
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
}
