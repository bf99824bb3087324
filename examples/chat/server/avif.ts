import type { Preprocessor } from "satchel-wasm";

/** Has Cloudflare Images make a JPEG of a picture that Satchel cannot decode. A model is then shown that copy. */
export function avif(images: ImagesBinding): Preprocessor {
  return {
    name: "avif",
    mimeTypes: ["image/avif"],
    roles: ["upload"],
    async process(source, _mimeType, { files }) {
      const jpeg = await images
        .input(source.stream())
        .transform({ width: 1568, height: 1568, fit: "scale-down" })
        .output({ format: "image/jpeg" });
      const path = "images/model.jpg";
      await files.write(path, jpeg.image());
      return { artifacts: [{ path, mimeType: "image/jpeg", role: "model-image" }] };
    },
  };
}
