// Writing an object of unknown length, which S3 and R2 take only in parts.
import { MIB } from "../bytes.js";
import { BlockCutter } from "./block-cutter.js";
import type { Sink } from "./types.js";

/** The smallest part that S3 and R2 accept. */
const PART_BYTES = 5 * MIB;

/** An object's parts, from the first on. */
export interface PartUpload<Receipt> {
  put(number: number, bytes: Uint8Array): Promise<Receipt>;
  complete(receipts: Receipt[]): Promise<unknown>;
  abort(): Promise<void>;
}

/** An object that is shorter than a part goes to `putWhole`. */
export function partedSink<Receipt>(
  putWhole: (bytes: Uint8Array) => Promise<unknown>,
  begin: () => Promise<PartUpload<Receipt>>,
): Sink {
  const cutter = new BlockCutter(PART_BYTES);
  const receipts: Receipt[] = [];
  let upload: PartUpload<Receipt> | undefined;
  const send = async (block: Uint8Array) => {
    upload ??= await begin();
    receipts.push(await upload.put(receipts.length + 1, block));
  };
  return {
    async write(bytes) {
      for (const block of cutter.push(bytes)) await send(block);
    },
    async finish() {
      const rest = cutter.takeRest();
      if (upload && rest.length > 0) await send(rest);
      await (upload ? upload.complete(receipts) : putWhole(rest));
    },
    abort: () => upload?.abort(),
  };
}
