// Made-up text that has the shape of real text.

const list = (text) => text.trim().split(/\s+/);

const NOUNS = list(`revenue contract supplier method sample harbour vessel network policy budget
  estimate schedule customer shipment inventory analysis measurement equipment agreement liability
  temperature pressure region survey programme licence payment deposit warranty facility material
  component procedure committee distribution maintenance insurance capacity forecast turbine river
  model signal protein record tax lease fund cost rate risk plant crew fee loan route tariff yield`);
const ADJECTIVES = list(`annual current deferred net gross regional general technical average
  remaining additional operating financial coastal seasonal independent standard previous internal
  environmental commercial preliminary monthly fixed variable public small large new other`);
const VERBS = list(`reduces exceeds supports requires includes determines improves replaces covers
  describes follows affects confirms explains limits measures reflects combines provides delays`);
const LINKS = list(
  "of in for with under across between during after without within against from by on",
);
const JOINTS = ["and", "but", "because", "although", "while", "so that", "whereas", "unless"];
const OPENINGS = list("However, Therefore, Meanwhile, Overall, First, Finally, Otherwise,");
const PLACES = list(`Northfield Eastport Westbury Southgate Lakeside Hillcrest Riverton Oakdale
  Stonebridge Fairhaven Millbrook Redcliff Ashford Kingsmoor`);
const MONTHS = list("January March April June July September October December");

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

export class Words {
  constructor(random) {
    this.random = random;
  }

  noun() {
    return this.random.pick(NOUNS);
  }

  place() {
    return this.random.pick(PLACES);
  }

  phrase() {
    const { random } = this;
    return random.chance(0.55) ? `${random.pick(ADJECTIVES)} ${this.noun()}` : this.noun();
  }

  /** Of so many phrases. */
  label(most = 2) {
    const phrases = this.random.times(1, most, () => this.phrase());
    return capital(phrases.reduce((all, next) => `${all} ${this.random.pick(LINKS)} ${next}`));
  }

  clause() {
    const { random } = this;
    const subject = () => `${random.pick(["the", "the", "each", "this", "our"])} ${this.phrase()}`;
    const tails = random.times(0, 2, () => {
      const object = random.chance(0.15) ? `${random.int(2, 950)} units` : subject();
      return `${random.pick(LINKS)} ${object}`;
    });
    return [subject(), random.pick(VERBS), subject(), ...tails].join(" ");
  }

  sentence() {
    const { random } = this;
    const opening = random.chance(0.15) ? `${random.pick(OPENINGS)} ` : "";
    const rest = random.chance(0.35) ? `, ${random.pick(JOINTS)} ${this.clause()}` : "";
    return capital(`${opening}${this.clause()}${rest}.`);
  }

  sentences(low, high) {
    return this.random.times(low, high, () => this.sentence()).join(" ");
  }

  company() {
    const form = this.random.pick(["Ltd", "Inc.", "GmbH", "LLC"]);
    return `${this.place()} ${capital(this.noun())} ${form}`;
  }

  address() {
    const { random } = this;
    return [
      this.company(),
      `${random.int(1, 980)} ${capital(this.noun())} ${random.pick(["Street", "Road", "Way"])}`,
      `${this.place()} ${random.int(10000, 99999)}`,
      ...random.times(0, 1, () => `Phone ${random.int(200, 999)} 555 01${random.int(10, 99)}`),
    ];
  }

  date(year = this.random.int(2018, 2026)) {
    return `${this.random.pick(MONTHS)} ${this.random.int(1, 28)}, ${year}`;
  }

  amount(digits, decimals = 0) {
    const value = this.random.next() * 10 ** this.random.int(Math.max(1, digits - 2), digits);
    const format = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
    return (value + 1).toLocaleString("en-US", format);
  }

  code() {
    return `${this.noun().slice(0, 3).toUpperCase()}-${this.random.int(100, 99999)}`;
  }
}
