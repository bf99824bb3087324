// Decides what a file's links and pictures may lead to. Only its own pictures are loaded.
import type { Artifact } from "satchel-wasm/client";
import type { Artifacts } from "./artifacts";
import { element, link } from "./dom";

const OUTSIDE = /^(https?:\/\/|mailto:)/i;
const EMBEDDED_PICTURE = /^data:image\//i;

export function resolveTargets(fragment: DocumentFragment, artifacts: Artifacts): void {
  for (const anchor of fragment.querySelectorAll("a")) {
    const target = anchor.getAttribute("href") ?? "";
    const artifact = artifacts.named(target);
    const href = artifact ? artifacts.urlOf(artifact) : OUTSIDE.test(target) && target;
    if (href) Object.assign(anchor, { href, target: "_blank", rel: "noreferrer" });
    else anchor.replaceWith(...anchor.childNodes);
  }
  for (const image of fragment.querySelectorAll("img")) {
    const source = image.getAttribute("src") ?? "";
    const artifact = artifacts.named(source);
    const alt = image.alt || "Picture";
    const label = `[${alt}]`;
    if (artifact) image.replaceWith(ownPicture(artifact, alt, artifacts));
    else if (EMBEDDED_PICTURE.test(source)) image.alt = alt;
    else if (OUTSIDE.test(source) && !image.closest("a")) image.replaceWith(link(source, label));
    else image.replaceWith(label);
  }
}

/** One that fails is loaded again once the server answers. If it fails again, it becomes a link. */
function ownPicture(artifact: Artifact, alt: string, artifacts: Artifacts): HTMLElement {
  const src = artifacts.urlOf(artifact);
  const image = element("img", { loading: "lazy", src, alt });
  const giveUp = () => image.replaceWith(link(src, `[${alt}]`));
  const loadAgain = () => Object.assign(image, { src, onerror: giveUp });
  image.onerror = () => artifacts.read(artifact, 0, 1).then(loadAgain, giveUp);
  return image;
}
