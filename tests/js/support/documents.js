// Random documents, written as Satchel's own Markdown would be.

const WORDS =
  "harbour quay Größe žluť καλημέρα привет naïve R&D a<b 5% x_y \\*star\\* it's well-known 1,577".split(
    " ",
  );

/** Mulberry32. */
export function seeded(seed) {
  let state = seed;
  const below = (count) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % count;
  };
  const times = (least, most, make) =>
    Array.from({ length: least + below(most - least + 1) }, (_, index) => make(index));
  return { below, times, pick: (all) => all[below(all.length)] };
}

const words = (random, most) => `Word ${random.times(1, most, () => random.pick(WORDS)).join(" ")}`;

function sentence(random) {
  const mark = (open, close = open) => `${open}${words(random, 3)}${close}`;
  const styled = [
    () => mark("**"),
    () => mark("*"),
    () => mark("~~"),
    () => mark("[", "](https://example.com/a)"),
    () => "`a < b`",
  ];
  return `${random.times(1, 4, () => `${words(random, 25)} ${random.pick(styled)()}`).join(" ")} end.`;
}

function list(random, indent = "") {
  const isNumbered = random.below(2) === 0;
  const item = (index) => {
    const marker = isNumbered ? `${index + 1}. ` : "- ";
    const inner =
      indent.length < 5 && random.below(4) === 0
        ? `\n${list(random, indent + " ".repeat(marker.length))}`
        : "";
    return `${indent}${marker}${words(random, 20)}${inner}`;
  };
  return random.times(1, 4, item).join("\n");
}

/** With `isNarrow`, no cell wraps on a page. */
export function table(random, isNarrow) {
  const kinds = [
    () => words(random, isNarrow ? 1 : 8),
    () => `${random.below(5000) - 2500}`,
    () => (random.below(9e8) / 100).toLocaleString("en-US", { minimumFractionDigits: 2 }),
    () => `${(random.below(1000) / 10).toFixed(1)}%`,
    () => `$${random.below(900)}`,
    () => new Date(random.below(20_000) * 864e5).toISOString().slice(0, 10),
    () => `00${random.below(999)}`,
    () => `=A${random.below(9)}+1`,
  ];
  const columns = random.times(2, 4, () => random.pick(kinds));
  const row = (cells) => `| ${cells.join(" | ")} |`;
  const head = [row(columns.map((_, index) => `Head${index}`)), row(columns.map(() => "---"))];
  return [...head, ...random.times(1, 60, () => row(columns.map((make) => make())))].join("\n");
}

export function document(random, isNarrow) {
  const kinds = [
    () => `${"#".repeat(1 + random.below(4))} ${words(random, 4)}`,
    () => list(random),
    () => table(random, isNarrow),
    () => `> ${words(random, 40)}`,
    () => "```\nif (a < b) {\n    return c & d;\n}\n```",
  ];
  return `${random.times(2, 12, () => `${sentence(random)}\n\n${random.pick(kinds)()}`).join("\n\n")}\n`;
}
