// Tables. A cell is `{ text, span, down, bold, indent }`; one that a cell above covers is `null`.

import { capital } from "./words.js";

const RULES = ["grid", "grid", "rows", "ends", "ends", "head", "columns", "none"];
const cell = (text, more) => ({ text, span: 1, down: 1, ...more });
const cells = (texts, more) => texts.map((text) => cell(text, more));

/** `columns` has each one's alignment and its share of the width. */
function table(random, columns, head, body, more) {
  const bold = random.chance(0.75);
  return {
    type: "table",
    columns,
    heads: head.length,
    rows: [...head.map((row) => row.map((it) => it && { ...it, bold })), ...body],
    rules: random.pick(RULES),
    shade: random.pick(["none", "none", "head", "stripes"]),
    padding: random.pick([1, 2, 2, 3, 5]),
    width: random.pick([1, 1, 0.9, 0.8]),
    centresHeads: random.chance(0.4),
    ...more,
  };
}

const column = (align, share) => ({ align, share });

/** Accounts: periods in tiers, sections, and totals. */
export function accounts(random, words) {
  const [groups, years] = [random.pick([1, 1, 2]), random.int(2, 3)];
  const [count, last, digits] = [groups * years, random.int(2019, 2026), random.int(3, 6)];
  const period = random.chance(0.3) && count < 5 ? (year) => words.date(year) : String;
  const periods = Array.from({ length: count }, (_, at) => period(last - (at % years)));
  const names = groups > 1 ? ["Three Months Ended", "Six Months Ended"] : ["Year Ended"];
  const head = [
    ...(groups > 1 || random.chance(0.4) ? [[cell(""), ...cells(names, { span: years })]] : []),
    cells([random.pick(["", "", "In thousands"]), ...periods]),
  ];
  const sign = random.pick(["", "$"]);
  const figure = () => {
    if (random.chance(0.05)) return "—";
    return random.chance(0.12) ? `(${words.amount(digits)})` : words.amount(digits);
  };
  const line = (label, more, before = "") => [
    cell(label, more),
    ...periods.map(() => cell(before + figure(), { bold: more.bold })),
  ];
  const [hasSections, boldSections] = [random.chance(0.7), random.chance(0.5)];
  const colon = random.pick(["", ":"]);
  const body = random.times(1, 3, () => {
    const name = words.label(random.pick([1, 1, 3]));
    const title = [cell(name + colon, { bold: boldSections, span: count + 1 })];
    return [
      ...(hasSections ? [title] : []),
      ...random.times(2, 4, () => line(words.label(3), { indent: hasSections })),
      line(`Total ${words.phrase()}`, { bold: boldSections }, sign),
    ];
  });
  const columns = [column("left", count > 4 ? 2.4 : 3), ...periods.map(() => column("right", 1))];
  return table(random, columns, head, body.flat(), { width: 1 });
}

/** An invoice's lines, with its totals under the last two columns. */
export function items(random, words) {
  const money = random.pick([(it) => `$${it}`, (it) => `${it} €`, String]);
  const price = () => money(words.amount(3, 2));
  const discount = () => (random.chance(0.5) ? `${random.int(2, 30)}%` : "");
  const fields = [
    random.chance(0.4) && ["No.", column("left", 0.5), (at) => String(at + 1)],
    random.chance(0.4) && ["Code", column("left", 1.3), () => words.code()],
    ["Description", column("left", 3.5), () => words.label(random.pick([2, 2, 5]))],
    ["Quantity", column(random.pick(["right", "center"]), 1.1), () => String(random.int(1, 40))],
    random.chance(0.3) && ["Discount", column("right", 1.1), discount],
    ["Unit price", column("right", 1.4), price],
    ["Amount", column("right", 1.3), price],
  ].filter(Boolean);
  const body = random.times(1, 8, (at) => cells(fields.map(([, , make]) => make(at))));
  const totals = ["Subtotal", "Tax", "Total due"].slice(random.pick([0, 0, 2, 3])).map((name) => {
    const outside = cell("", { span: fields.length - 2, isOutside: true });
    return [outside, cell(name, { bold: true, isOutside: random.chance(0.5) }), cell(price())];
  });
  const [head, columns] = [[cells(fields.map(([name]) => name))], fields.map(([, it]) => it)];
  return table(random, columns, head, [...body, ...totals], { width: 1 });
}

/** Measurements, whose rows may be grouped by a cell that spans them. */
export function results(random, words, most = 6) {
  const [count, decimals] = [random.int(2, most), random.int(1, 3)];
  const grouped = most > 3 && random.chance(0.3);
  const stubs = grouped ? 2 : 1;
  const unit = () => random.pick(["", "", " (%)", " (kg)"]);
  const names = random.times(count + stubs, count + stubs, () => capital(words.noun()) + unit());
  const tiers = count % 2 === 0 && count > 2 && random.chance(0.6);
  const pairs = random.times(2, 2, () => cell(words.label(1), { span: count / 2 }));
  const head = [...(tiers ? [[cell("", { span: stubs }), ...pairs]] : []), cells(names)];
  const value = () => (random.chance(0.06) ? "" : words.amount(2, decimals));
  const row = () => cells([words.label(1), ...random.times(count, count, value)]);
  const group = () => {
    const rows = random.times(2, 3, row);
    return rows.map((it, at) => [at ? null : cell(words.place(), { down: rows.length }), ...it]);
  };
  const body = grouped ? random.times(2, 3, group).flat() : random.times(3, 8, row);
  const align = random.pick(["right", "center"]);
  const columns = names.map((_, at) => (at < stubs ? column("left", 1.7) : column(align, 1.2)));
  return table(random, columns, head, body, most > 3 && count < 5 ? {} : { width: 1 });
}

/** Cells of wrapped text. */
export function descriptions(random, words) {
  const kinds = [
    [column("left", 3), () => words.sentences(1, 1)],
    [column("left", 1.6), () => words.label(2)],
    [column("left", 1.4), () => words.date()],
    [column("center", 1), () => random.pick(["Yes", "No", "Open", "Planned"])],
  ];
  const fields = [
    [column("left", 1.5), () => words.label(1)],
    ...random.some(kinds, random.int(1, 3)),
  ];
  const head = [cells(fields.map(() => capital(words.noun())))];
  const body = random.times(2, 6, () => cells(fields.map(([, make]) => make())));
  const columns = fields.map(([it]) => it);
  return table(random, columns, head, body, { padding: random.int(3, 5) });
}

/** Labels with their values, in a grid without a head. */
export function facts(random, words) {
  const values = [() => words.date(), () => words.code(), () => words.place()];
  const bold = random.chance(0.6);
  const row = () => [cell(words.label(1), { bold }), cell(random.pick(values)())];
  const columns = [column("left", 1), column(random.pick(["left", "right"]), 1)];
  const rules = random.pick(["grid", "grid", "rows"]);
  return table(random, columns, [], random.times(3, 5, row), { rules, width: 1 });
}

/** Each cell with its column, and which of its sides are ruled and whether it is shaded. */
export function drawn({ rows, rules, shade, heads, columns, centresHeads }) {
  return rows.map((row, y) => {
    let next = 0;
    return row.map((it) => {
      const x = next;
      next += it?.span ?? 1;
      if (!it) return null;
      const [isHead, end] = [y < heads, y + it.down];
      const groups = isHead && it.span > 1 && it.text !== "";
      const isLevel = rules === "grid" || rules === "rows";
      const hasEnds = isLevel || rules === "ends" || rules === "columns";
      const underHead = rules !== "none" && (end === heads || groups);
      const isShaded = shade === "head" ? isHead : shade === "stripes" && (y - heads) % 2 === 0;
      const sides = {
        top: hasEnds && y === 0,
        bottom: isLevel || underHead || (hasEnds && end === rows.length),
        left: rules === "grid" || rules === "columns",
        right: rules === "grid" || rules === "columns",
      };
      return {
        ...it,
        x,
        align: groups || (isHead && centresHeads && x > 0) ? "center" : columns[x].align,
        sides: Object.keys(sides).filter((side) => sides[side] && !it.isOutside),
        isShaded: isShaded && !it.isOutside && (shade === "head" || !isHead),
      };
    });
  });
}
