// Choices that a seed decides.

export class Random {
  #state;

  constructor(seed) {
    this.#state = seed;
  }

  /** From 0 up to 1, by the mixing steps of MurmurHash3 over a counter. */
  next() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  /** Both ends included. */
  int(low, high) {
    return low + Math.floor(this.next() * (high - low + 1));
  }

  chance(share) {
    return this.next() < share;
  }

  pick(choices) {
    return choices[this.int(0, choices.length - 1)];
  }

  /** Different ones, in any order. */
  some(choices, count) {
    const left = [...choices];
    return this.times(count, count, () => left.splice(this.int(0, left.length - 1), 1)[0]);
  }

  times(low, high, make) {
    return Array.from({ length: this.int(low, high) }, (_, index) => make(index));
  }
}
