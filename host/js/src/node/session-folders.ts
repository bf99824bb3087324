import { existsSync, readdirSync } from "node:fs";

/**
 * Keeps sessions whose ids differ only in case apart, where a file system would not.
 *
 * The first such session has its id as its folder's name. A later one has a suffix after it, which
 * spells the id's case. That is so on every system, so that a data folder can move between them.
 */
export class SessionFolders {
  readonly #root: string;
  /** By each name in lower case, the spelling that has the plain name. */
  readonly #spellings: Map<string, string>;

  constructor(root: string) {
    this.#root = root;
    this.#spellings = new Map(this.#names().map((name) => [name.toLowerCase(), name]));
  }

  nameOf(id: string): string {
    const plainKey = id.toLowerCase();
    const suffixedName = suffixed(id);
    const known = this.#spellings.get(suffixedName.toLowerCase());
    if (known !== undefined) return known;
    if (!this.#spellings.has(plainKey)) this.#spellings.set(plainKey, id);
    if (this.#spellings.get(plainKey) === id) return id;
    // Where case counts, both may have a folder already.
    const name = this.#names().includes(id) ? id : suffixedName;
    this.#spellings.set(suffixedName.toLowerCase(), name);
    return name;
  }

  #names(): string[] {
    return existsSync(this.#root) ? readdirSync(this.#root) : [];
  }
}

/** `aB` becomes `aB~2`: in hex, one bit for each capital. */
function suffixed(id: string): string {
  const bits = [...id].reverse().map((character) => Number(/[A-Z]/.test(character)));
  return `${id}~${BigInt(`0b${bits.join("")}`).toString(16)}`;
}
