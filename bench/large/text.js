// Prose and records for the large files. As in real text, a few short words make up most of it.

import { Random } from "../layout/random.js";
import { capital } from "../layout/words.js";

const list = (text) => text.trim().split(/\s+/);

const COMMON = list(`a the to of in and it on we is at by as so for but not his her our was are had
  they you who its no if or up that with from than then them this were been onto near past very
  once each both here just away down soon till upon while since again often never still below above
  along about until among found kept took gave left went held came made saw ran put set`);
const THINGS =
  list(`ship tide coast cargo pilot anchor beacon channel compass current captain voyage
  island weather horizon lantern engine timber canvas passage estuary ferry signal rudder chart
  northern distant shallow sudden narrow sheltered heavy gentle outward coastal winter morning
  repair unload sound observe follow return depart salvage provision navigate lighthouse breakwater
  passenger barometer shipwright longitude quarantine expedition cartographer observatory`);
/** Each word as often as Zipf's law has it, so that an even pick is a weighted one. */
const BAG = [...COMMON, ...THINGS].flatMap((word, rank) =>
  Array(Math.round(4000 / (rank + 14))).fill(word),
);
const CITIES = list("Malmö Quito Hanoi Bogotá Cork Gdańsk Tunis Halifax");
const STATES = list("new reserved loaded underway cancelled");
const DAY_MS = 86_400_000;

export const HEADS = list("Id Date Customer City Product Quantity Price Discount Status Note");

export class Text extends Random {
  words(count) {
    let words = this.pick(BAG);
    for (let at = 1; at < count; at++) words += ` ${this.pick(BAG)}`;
    return words;
  }

  title() {
    return this.some(THINGS, 3).map(capital).join(" ");
  }

  sentences(count) {
    return this.times(count, count, () => `${capital(this.words(this.int(9, 20)))}.`).join(" ");
  }

  /** A header, and so many rows of four cells. */
  table(rows) {
    const row = () => [
      this.pick(THINGS),
      this.pick(CITIES),
      this.int(1, 500),
      (this.int(100, 99_999) / 100).toFixed(2),
    ];
    return [["Goods", "Port", "Crates", "Value"], ...this.times(rows, rows, row)];
  }

  /** Rows under `HEADS`. Nearly every note is different. */
  *orders(count) {
    const days = Array.from({ length: 2000 }, (_, day) => new Date((18_000 + day) * DAY_MS));
    for (let id = 1; id <= count; id++) {
      yield [
        id,
        this.pick(days),
        `Consignee ${this.int(1000, 20_999)}`,
        this.pick(CITIES),
        this.pick(THINGS),
        this.int(1, 500),
        this.int(100, 250_000) / 100,
        this.int(0, 30) / 100,
        this.pick(STATES),
        `${this.words(3)}, ${this.words(3)}`,
      ];
    }
  }
}

export const excelDay = (date) => date / DAY_MS + 25_569;
