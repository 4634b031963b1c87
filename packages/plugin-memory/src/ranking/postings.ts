/** A posting is a document's number above this many bits of term count. */
export const COUNT_BITS = 3;
export const MAX_COUNT = (1 << COUNT_BITS) - 1;

export function postingOf(number: number): number {
  return (number << COUNT_BITS) | 1;
}

const NONE = new Int32Array(0);
/** A shorter list is quick to make again. */
const WORTH_KEEPING = 64;

interface Term {
  /** Where its newest posting is in the chain. */
  newest: number;
  doc: number;
  episode: number;
}

/** How many of a document's terms are distinct, new to the corpus, and new to its episode. */
export type Novelty = Record<"distinct" | "novel" | "fresh", number>;

/** Which documents hold each term. Adding only appends to one array; a term's list is made when first needed. */
export class Postings {
  readonly #terms = new Map<number, Term>();
  /** The postings of terms that were searched for, up to a place in the chain. */
  readonly #lists = new Map<Term, { list: Int32Array; upTo: number }>();
  /** Pairs: a posting, and the place of the same term's posting before it, or -1. */
  #chain = new Int32Array(16);
  #used = 0;

  add(doc: number, episode: number, terms: ArrayLike<number>, from: number, to: number): Novelty {
    const chain = this.#reserve(2 * (to - from));
    const novelty = { distinct: 0, novel: 0, fresh: 0 };
    for (let i = from; i < to; i++) {
      let term = this.#terms.get(terms[i] as number);
      if (!term) {
        term = { newest: -1, doc: -1, episode: -1 };
        this.#terms.set(terms[i] as number, term);
        novelty.novel++;
      }
      if (term.doc === doc) {
        if (((chain[term.newest] as number) & MAX_COUNT) < MAX_COUNT) (chain[term.newest] as number)++;
        continue;
      }
      novelty.distinct++;
      if (term.episode !== episode) novelty.fresh++;
      chain[this.#used] = postingOf(doc);
      chain[this.#used + 1] = term.newest;
      term.newest = this.#used;
      term.doc = doc;
      term.episode = episode;
      this.#used += 2;
    }
    return novelty;
  }

  /** In the order of the documents. */
  of(hash: number): Int32Array {
    const term = this.#terms.get(hash);
    if (!term) return NONE;
    const known = this.#lists.get(term) ?? { list: NONE, upTo: -1 };
    if (known.upTo === term.newest) return known.list;
    const unlisted: number[] = [];
    for (let place = term.newest; place !== known.upTo; place = this.#chain[place + 1] as number) {
      unlisted.push(this.#chain[place] as number);
    }
    const list = new Int32Array(known.list.length + unlisted.length);
    list.set(known.list);
    list.set(unlisted.reverse(), known.list.length);
    if (list.length >= WORTH_KEEPING) this.#lists.set(term, { list, upTo: term.newest });
    return list;
  }

  #reserve(room: number): Int32Array {
    if (this.#used + room > this.#chain.length) {
      const larger = new Int32Array(2 * (this.#used + room));
      larger.set(this.#chain);
      this.#chain = larger;
    }
    return this.#chain;
  }
}
