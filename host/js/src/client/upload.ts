// Sends a file, and has it converted.
import { SatchelError } from "../errors.js";
import type { CallOptions, ProcessingOptions } from "../options.js";
import { type FilePart, uploadIdOf } from "./part.js";
import { type ClientOptions, checkReadable, request } from "./request.js";
import { sendInParts, sendWhole } from "./send.js";
import { type Processed, processed, stateOf, toPart } from "./state.js";

/** How a file is sent and converted. `onProgress` hears the stage `uploading`, in bytes. */
export interface UploadOptions
  extends ClientOptions,
    CallOptions,
    Omit<ProcessingOptions, "processingTimeoutMs" | "limits"> {
  /** The file's own, unless set. */
  filename?: string;
  /** A larger file goes in parts of this size. 8 MiB unless set. */
  partSize?: number;
}

/** How a file is converted. */
export type ReprocessOptions = Omit<UploadOptions, "filename" | "partSize">;

const PART_BYTES = 8 << 20;

/**
 * Sends a file, and returns the part to put in a message as soon as the server has it safely.
 * Called again with a `File` that was cut off, even after a reload, it sends only the parts that are
 * missing. A file that is attached twice becomes two uploads.
 */
export async function upload(file: Blob, options: UploadOptions): Promise<FilePart> {
  if (!(file instanceof Blob) || !options?.url)
    throw new SatchelError("invalid-argument", "upload needs a File or Blob, and the option url.");
  await checkReadable(file);
  const { filename: name, partSize = PART_BYTES, ...rest } = options;
  let done = -1;
  // A request that is sent again starts at nothing, and a progress bar should not run back.
  const onSent = (bytes: number) => {
    if (Math.floor(bytes) <= done) return;
    done = Math.floor(bytes);
    options.onProgress?.({ stage: "uploading", done, total: file.size });
  };
  const transfer = {
    file,
    filename: name ?? (file as Partial<File>).name ?? "file",
    fields: { ...conversionFields(rest), partSize },
    client: options,
    onSent,
  };
  onSent(0);
  const id = await (file.size <= partSize
    ? sendWhole(transfer)
    : sendInParts(transfer).catch((error) => {
        const hasNoBlobStore = error.code === "unsupported" && error.status >= 500;
        return hasNoBlobStore ? sendWhole(transfer) : Promise.reject(error);
      }));
  onSent(file.size);
  return toPart(await stateOf(id, options));
}

/**
 * Converts an upload anew, as with a `password`, and waits for the result. A wrong password ends as
 * a missing one does: `failed`, with the code `encrypted`. A password travels in the request's body.
 */
export async function reprocess(
  part: Pick<FilePart, "url">,
  options: ReprocessOptions,
): Promise<Processed> {
  const call = {
    method: "POST",
    path: `uploads/${uploadIdOf(part)}/reprocess`,
    headers: { "content-type": "application/json" },
    body: JSON.stringify(conversionFields(options)),
  };
  await request(options, call).catch(async (error) => {
    if (error.code !== "conflict") throw error;
    // A run is under way, and there is no telling whether it has these options.
    await processed(part, options);
    await request(options, call);
  });
  return processed(part, options);
}

/** All that is not the client's own is an option of the conversion, and the server knows which. */
function conversionFields(options: ReprocessOptions) {
  const { url: _url, retries: _retries, stallTimeoutMs: _stall, ...rest } = options;
  const plain = Object.entries(rest).filter(([, value]) => value !== Object(value));
  return Object.fromEntries(plain.sort());
}
