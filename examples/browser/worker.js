import { convert } from "satchel-wasm";

let current;

addEventListener("message", async ({ data: file }) => {
  current?.abort();
  current = new AbortController();
  postMessage({ status: "Converting…" });
  try {
    const { markdown, mimeType, warnings, stats } = await convert(file, {
      signal: current.signal,
      onProgress: ({ done, total }) => {
        if (total) postMessage({ status: `Converting… ${Math.round((100 * done) / total)}%` });
      },
    });
    const notes = warnings.map(({ message }) => message).join(" ");
    postMessage({ status: `Read ${mimeType} in ${stats.elapsedMs} ms. ${notes}`, markdown });
  } catch (error) {
    if (error.code !== "cancelled") postMessage({ status: `${error.code}: ${error.message}` });
  }
});
