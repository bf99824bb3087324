// A long CSV file and web page, and an archive of small files.

import { whole } from "./bytes.js";
import { document } from "./office.js";
import { HEADS } from "./text.js";
import { zip } from "./zip.js";

export function* csv(text, count) {
  yield `${HEADS.join()}\r\n`;
  for (const [id, date, ...rest] of text.orders(count)) {
    const note = rest.pop();
    yield `${id},${date.toISOString().slice(0, 10)},${rest.join()},"${note}"\r\n`;
  }
}

export function* webPage(text, count) {
  const tags = (name, items) => items.map((item) => `<${name}>${item}</${name}>`).join("");
  yield '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>Log</title>';
  yield "<style>.entry { margin-top: 8px }</style></head>\n<body><main><h1>Log</h1>\n";
  for (let number = 1; number <= count; number++) {
    const link = () => `<a href="#n${text.int(1, number)}">${text.words(3)}</a>`;
    const paragraph = () =>
      `<p class="entry">${text.sentences(3)} <strong>${text.title()}</strong> &amp; ${link()}.</p>\n`;
    const points = text.times(4, 4, () => text.words(7));
    const rows = text.table(6).map((cells, at) => `<tr>${tags(at ? "td" : "th", cells)}</tr>\n`);
    yield `<section id="n${number}">\n<h2>${number}. ${text.title()}</h2>\n`;
    yield* text.times(3, 3, paragraph);
    yield `<ul>${tags("li", points)}</ul>\n<table>\n${rows.join("")}</table>\n</section>\n`;
  }
  yield "</main></body></html>\n";
}

function* members(text, count) {
  const kinds = Object.entries({
    txt: () => text.times(10, 10, () => `${text.sentences(5)}\n\n`),
    csv: () => csv(text, 50),
    docx: () => document(text, 2),
  });
  for (let at = 0; at < count; at++) {
    const [ending, write] = kinds[at % kinds.length];
    yield [`box${Math.floor(at / 50) + 1}/item${at + 1}.${ending}`, whole(write())];
  }
}

export const archive = (text, count) => zip(members(text, count));
