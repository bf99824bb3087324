import { type Preprocessor, SatchelError } from "satchel-wasm";

/** The longest edge that models look at. They scale a larger picture down themselves. */
const EDGE = 1568;

/** Has Cloudflare Images make a JPEG of a picture that Satchel cannot decode. A model is then shown that copy. */
export function avif(images: ImagesBinding): Preprocessor {
  return {
    name: "avif",
    mimeTypes: ["image/avif"],
    roles: ["upload"],
    async process(source, _mimeType, { files }) {
      const jpeg = await toJpeg(images, source.stream()).catch((cause) => {
        throw new SatchelError("unsupported", "The picture could not be converted.", { cause });
      });
      const path = "images/model.jpg";
      await files.write(path, jpeg);
      return { artifacts: [{ path, mimeType: "image/jpeg", role: "model-image" }] };
    },
  };
}

async function toJpeg(images: ImagesBinding, picture: ReadableStream<Uint8Array>) {
  const result = await images
    .input(picture)
    .transform({ width: EDGE, height: EDGE, fit: "scale-down" })
    .output({ format: "image/jpeg" });
  const bytes = new Uint8Array(await result.response().arrayBuffer());
  // The service can fail after it has begun to answer, and its stream then just ends.
  if (!isWholeJpeg(bytes)) throw new Error("Cloudflare Images answered with no whole JPEG.");
  return bytes;
}

/** Whether the bytes have a JPEG's markers for its start and its end. */
function isWholeJpeg(bytes: Uint8Array): boolean {
  const starts = bytes[0] === 0xff && bytes[1] === 0xd8 && bytes[2] === 0xff;
  const ends = bytes.at(-2) === 0xff && bytes.at(-1) === 0xd9;
  return starts && ends;
}
