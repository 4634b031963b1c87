import { Field, TermTable } from "./term-table.js";

/** A posting is a document's number above this many bits of term count. */
export const COUNT_BITS = 3;
export const MAX_COUNT = (1 << COUNT_BITS) - 1;

export function postingOf(number: number): number {
  return (number << COUNT_BITS) | 1;
}

const NONE = new Int32Array(0);
/** A shorter list is quick to make again. */
const WORTH_KEEPING = 64;

/** How many of a document's terms are distinct, new to the corpus, and new to its episode. */
export type Novelty = Record<"distinct" | "novel" | "fresh", number>;

/** Which documents hold each term. Adding only appends to one array; a term's list is made when first needed. */
export class Postings {
  /** For each term: how many postings it has, where the newest is in the chain, and that one's episode. */
  readonly #terms = new TermTable();
  /** The postings of terms that were searched for, as they were then. */
  readonly #lists = new Map<number, Int32Array>();
  /** Pairs: a posting, and the place of the same term's posting before it. */
  #chain = new Int32Array(16);
  #used = 0;

  add(doc: number, episode: number, terms: ArrayLike<number>, from: number, to: number): Novelty {
    const chain = this.reserve(to - from);
    const table = this.#terms;
    const cells = table.reserve(to - from);
    const start = this.#used;
    let used = start;
    let novel = 0;
    let fresh = 0;
    for (let i = from; i < to; i++) {
      const hash = terms[i] as number;
      const row = table.find(hash);
      const newest = cells[row + Field.newest] as number;
      if (cells[row + Field.count] === 0) {
        cells[row + Field.hash] = hash;
        novel++;
        fresh++;
      } else if (newest >= start) {
        if (((chain[newest] as number) & MAX_COUNT) < MAX_COUNT) (chain[newest] as number)++;
        continue;
      } else if (cells[row + Field.episode] !== episode) fresh++;
      chain[used] = postingOf(doc);
      chain[used + 1] = newest;
      (cells[row + Field.count] as number)++;
      cells[row + Field.newest] = used;
      cells[row + Field.episode] = episode;
      used += 2;
    }
    table.size += novel;
    this.#used = used;
    return { distinct: (used - start) / 2, novel, fresh };
  }

  /** The length of a term's list, without making it. */
  count(hash: number): number {
    return this.#terms.cells[this.#terms.find(hash) + Field.count] as number;
  }

  /** In the order of the documents. */
  of(hash: number): Int32Array {
    const { cells } = this.#terms;
    const row = this.#terms.find(hash);
    const count = cells[row + Field.count] as number;
    const known = this.#lists.get(hash) ?? NONE;
    if (known.length === count) return known;
    const chain = this.#chain;
    const list = new Int32Array(count);
    list.set(known);
    let place = cells[row + Field.newest] as number;
    for (let i = count - 1; i >= known.length; i--) {
      list[i] = chain[place] as number;
      place = chain[place + 1] as number;
    }
    if (count >= WORTH_KEEPING) this.#lists.set(hash, list);
    return list;
  }

  /** Makes room for this many more terms, so that a large load need not copy the chain as it grows. */
  reserve(terms: number): Int32Array {
    const needed = this.#used + 2 * terms;
    if (needed > this.#chain.length) {
      const larger = new Int32Array(needed + (this.#used >> 1));
      larger.set(this.#chain);
      this.#chain = larger;
    }
    return this.#chain;
  }
}
