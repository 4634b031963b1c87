/** A posting is a document's number above this many bits of term count. */
export const COUNT_BITS = 3;
export const MAX_COUNT = (1 << COUNT_BITS) - 1;

export function postingOf(number: number): number {
  return (number << COUNT_BITS) | 1;
}

interface Term {
  /** Where its newest posting is in the chain. */
  newest: number;
  doc: number;
  episode: number;
  /** Its postings up to the place `listed`, once a search has asked for them. */
  list: number[] | undefined;
  listed: number;
}

/** How many of a document's terms are distinct, new to the corpus, and new to its episode. */
export type Novelty = Record<"distinct" | "novel" | "fresh", number>;

/** Which documents hold each term. Adding only appends to one array; a term's list is made when first needed. */
export class Postings {
  readonly #terms = new Map<number, Term>();
  /** Pairs: a posting, and the place of the same term's posting before it, or -1. */
  #chain = new Int32Array(16);
  #used = 0;

  add(doc: number, episode: number, terms: ArrayLike<number>, from: number, to: number): Novelty {
    const chain = this.#reserve(2 * (to - from));
    const novelty = { distinct: 0, novel: 0, fresh: 0 };
    for (let i = from; i < to; i++) {
      let term = this.#terms.get(terms[i] as number);
      if (!term) {
        term = { newest: -1, doc: -1, episode: -1, list: undefined, listed: -1 };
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
  of(hash: number): readonly number[] {
    const term = this.#terms.get(hash);
    if (!term) return [];
    const unlisted: number[] = [];
    for (let place = term.newest; place !== term.listed; place = this.#chain[place + 1] as number) {
      unlisted.push(this.#chain[place] as number);
    }
    term.list ??= [];
    for (const posting of unlisted.reverse()) term.list.push(posting);
    term.listed = term.newest;
    return term.list;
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
