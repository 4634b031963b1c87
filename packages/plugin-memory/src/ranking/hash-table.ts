import { Column } from "./column.js";

type Matches = (number: number) => boolean;

const ANY: Matches = () => true;
const NONE: Matches = () => false;

/** Numbers what is added from 1, and finds it by a 32-bit hash. A `Map` is on the heap, and slower to fill. */
export class HashTable {
  /** The last number given. */
  count = 0;
  readonly hashes: Column = new Column();
  /** Open addressing, at most half full. */
  #cells = new Int32Array(16);

  /** 0 if none that has this hash matches. */
  find(hash: number, matches: Matches = ANY): number {
    return this.#cells[this.#cellOf(hash, matches)] as number;
  }

  /** Gives the next number. It takes the cell of an earlier one with this hash that `isGone`. */
  add(hash: number, isGone: Matches = NONE): number {
    if (2 * ++this.count > this.#cells.length) {
      const old = this.#cells;
      this.#cells = new Int32Array(2 * old.length);
      for (const number of old) if (number) this.#cells[this.#cellOf(this.hashes.get(number), NONE)] = number;
    }
    this.hashes.set(this.count, hash);
    this.#cells[this.#cellOf(hash, isGone)] = this.count;
    return this.count;
  }

  #cellOf(hash: number, matches: Matches): number {
    const mask = this.#cells.length - 1;
    for (let cell = (hash ^ (hash >>> 15)) & mask; ; cell = (cell + 1) & mask) {
      const number = this.#cells[cell] as number;
      if (number === 0 || (this.hashes.get(number) === hash && matches(number))) return cell;
    }
  }
}
