// The document of each seed, as blocks in the order in which a person reads them.

import { Random } from "./random.js";
import * as tables from "./tables.js";
import { capital, Words } from "./words.js";

const heading = (level, text) => ({ type: "heading", level, text });
const paragraph = (text, more) => ({ type: "paragraph", text, ...more });
const lines = (texts, more) => ({ type: "lines", texts, ...more });
/** `frame` is `none`, `rule` or `shade`. */
const beside = (sides, frame = "none") => ({ type: "beside", sides, frame });
const columns = (count, blocks) => ({ type: "columns", count, blocks });

function parts(random, words) {
  const prose = (low, high) => random.times(low, high, () => paragraph(words.sentences(2, 4)));
  const maybe = (share, ...blocks) => (random.chance(share) ? blocks : []);
  const list = (item = () => words.sentence()) => ({
    type: "list",
    isNumbered: random.chance(0.3),
    texts: random.times(2, 4, item),
  });
  const note = () => paragraph(words.sentences(1, 2), { scale: 0.8 });
  const frame = () => random.pick(["none", "rule", "shade"]);
  const cards = (most) => {
    const card = random.pick([
      () => [heading(3, words.label(1)), paragraph(words.sentences(1, 2))],
      () => [heading(3, words.label(1)), list(() => words.label(2))],
      () => [paragraph(words.label(1)), paragraph(`$${words.amount(4)}`, { scale: 1.9 })],
    ]);
    return beside(random.times(2, most, card), frame());
  };
  return { prose, maybe, list, note, frame, cards };
}

const KINDS = {
  statement(random, words) {
    const { prose, maybe, note } = parts(random, words);
    return [
      heading(1, words.label(2)),
      ...maybe(0.6, ...prose(1, 1)),
      ...maybe(0.5, heading(2, words.label(2))),
      tables.accounts(random, words),
      ...maybe(0.5, note()),
      ...maybe(0.5, heading(2, words.label(2)), ...prose(1, 1), tables.results(random, words)),
    ];
  },

  invoice(random, words) {
    const { maybe, note } = parts(random, words);
    const party = (name) => [lines([name, ...words.address()], { boldFirst: true })];
    const names = ["Bill to:", "Ship to:", "Remit to:"].slice(0, random.int(2, 3));
    return [
      heading(1, random.pick(["Invoice", "Purchase order", "Credit note", "Quotation"])),
      beside([[lines(words.address())], [tables.facts(random, words)]]),
      ...maybe(0.7, beside(names.map(party), random.pick(["none", "none", "rule"]))),
      tables.items(random, words),
      ...maybe(0.6, heading(2, words.label(1)), paragraph(words.sentences(1, 2))),
      ...maybe(0.5, note()),
    ];
  },

  paper(random, words) {
    const { prose, maybe, list } = parts(random, words);
    const [count, isNumbered] = [random.pick([1, 2, 2]), random.chance(0.6)];
    const section = (at) => [
      heading(2, `${isNumbered ? `${at + 1} ` : ""}${words.label(2)}`),
      ...prose(1, 1),
      ...maybe(
        0.3,
        heading(3, `${isNumbered ? `${at + 1}.1 ` : ""}${words.label(2)}`),
        ...prose(1, 1),
      ),
      ...maybe(0.2, list()),
      ...maybe(
        0.4,
        paragraph(`Table ${at + 1}: ${words.label(3)}.`, { scale: 0.9 }),
        tables.results(random, words, count > 1 ? 2 : 6),
      ),
    ];
    return [
      heading(1, words.label(3)),
      lines([words.company(), words.date()], { isCentred: true }),
      ...maybe(0.5, paragraph(words.sentences(2, 3), { scale: 0.9 })),
      columns(count, random.times(2, 3, section).flat()),
    ];
  },

  slide(random, words) {
    const { maybe, list, note, frame, cards } = parts(random, words);
    const points = () => list(() => words.label(3));
    const panel = () => [heading(3, words.label(1)), points()];
    const body = random.pick([
      () => [cards(4), ...maybe(0.6, cards(3))],
      () => [beside([[points()], [tables.results(random, words, 2)]])],
      () => [beside([panel(), panel()], frame())],
      () => [tables.results(random, words)],
      () => [points(), cards(3)],
    ]);
    return [heading(1, words.label(2)), ...body(), ...maybe(0.4, note())];
  },

  form(random, words) {
    const { maybe, note } = parts(random, words);
    const answers = [() => words.date(), () => words.code(), () => words.company()];
    const fields = () =>
      lines(random.times(2, 4, () => `${capital(words.noun())}: ${random.pick(answers)()}`));
    const choice = () => ({ text: words.label(2), isTicked: random.chance(0.4) });
    const body = [
      () => beside([[fields()], [fields()]]),
      () => tables.facts(random, words),
      () => tables.descriptions(random, words),
      () => ({ type: "choices", choices: random.times(2, 4, choice) }),
    ];
    const section = (make) => [
      heading(2, words.label(2)),
      ...maybe(0.4, paragraph(words.sentence())),
      make(),
    ];
    const sections = random.some(body, 3).flatMap(section);
    return [heading(1, words.label(2)), ...sections, ...maybe(0.5, note())];
  },

  brochure(random, words) {
    const { prose, maybe, list, frame, cards } = parts(random, words);
    const article = () => [heading(3, words.label(2)), ...prose(1, 2), ...maybe(0.25, list())];
    const body = [
      () => columns(random.int(2, 3), random.times(2, 2, article).flat()),
      () => beside([article(), article()], frame()),
      () => cards(3),
      () => tables.descriptions(random, words),
    ];
    const section = (make) => [heading(2, words.label(2)), make()];
    return [heading(1, words.label(2)), ...random.some(body, 2).flatMap(section)];
  },
};

export const PRINTERS = ["chromium", "libreoffice", "tex"];

export function documentOf(seed) {
  const random = new Random(seed * 7919);
  const kinds = Object.keys(KINDS);
  const kind = kinds[seed % kinds.length];
  const size = kind === "slide" ? random.pick([12, 14]) : random.pick([9, 9, 10, 10, 11]);
  // Each level's size in ems, and how it is set.
  const face = () => random.pick(["bold", "bold", "bold", "plain"]);
  const levels = [
    [random.pick([1.6, 1.9, 2.3]), face()],
    random.pick([
      [1.35, face()],
      [1.25, face()],
      [1.2, "bold"],
      [1.1, "capitals"],
    ]),
    random.pick([
      [1, "bold"],
      [1, "bold"],
      [1.1, "bold"],
    ]),
  ];
  return {
    seed,
    kind,
    printer: PRINTERS[Math.floor(seed / kinds.length) % PRINTERS.length],
    style: {
      /** In points. */
      page:
        kind === "slide"
          ? [780, 540]
          : random.pick([
              [595, 842],
              [612, 792],
            ]),
      margin: random.int(40, 64),
      size,
      font: random.int(0, 4),
      leading: random.pick([1.15, 1.2, 1.3, 1.45]),
      gutter: random.int(14, 28),
      isJustified: kind !== "slide" && random.chance(0.4),
      indents: kind === "paper" && random.chance(0.5),
      centresTitle: kind === "paper" || random.chance(0.3),
      levels,
    },
    blocks: KINDS[kind](random, new Words(random)),
  };
}
