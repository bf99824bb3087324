import { readFileSync } from "node:fs";
import { join } from "node:path";
import { filesIn, ROOT } from "../../js/support/helpers.js";
import { outline } from "./outline.js";

/** A record or a variant is one line, since a new field or case breaks a component. */
function linesOf({ head, text, members }) {
  if (!/^(interface|world|resource) /.test(head)) return head.startsWith("use ") ? [] : [text];
  return [head, ...members.flatMap(linesOf).map((line) => `${head} > ${line}`)];
}

export function witSurface() {
  const sources = filesIn(join(ROOT, "wit")).map((path) => readFileSync(path, "utf8"));
  return sources.flatMap(outline).flatMap(linesOf);
}
