import { Column } from "./column.js";

/** The documents that hold each term, as chains of entries that run from the newest back. */
export class Postings {
  /** Each term's place in `#newest` and `#counts`. Place 0 and entry 0 stand for none. */
  readonly #places = new Map<number, number>();
  readonly #newest = new Column();
  readonly #counts = new Column();
  // By entry.
  readonly #docs = new Column();
  readonly #earlier = new Column();
  #entries = 0;

  /** Documents must come in order. Gives the one that last held the term, which may be this one, or 0. */
  add(term: number, doc: number): number {
    let place = this.#places.get(term);
    if (place === undefined) {
      place = this.#places.size + 1;
      this.#places.set(term, place);
    }
    const newest = this.#newest.get(place);
    const last = this.#docs.get(newest);
    if (last === doc) return last;
    const entry = ++this.#entries;
    this.#docs.set(entry, doc);
    this.#earlier.set(entry, newest);
    this.#newest.set(place, entry);
    this.#counts.set(place, this.#counts.get(place) + 1);
    return last;
  }

  terms(): Iterable<number> {
    return this.#places.keys();
  }

  countOf(term: number): number {
    return this.#counts.get(this.#places.get(term) ?? 0);
  }

  /** The last `most` that hold it, in order. */
  docsOf(term: number, most: number): number[] {
    const docs = new Array<number>(Math.min(most, this.countOf(term)));
    let entry = this.#newest.get(this.#places.get(term) ?? 0);
    for (let i = docs.length - 1; i >= 0; i--, entry = this.#earlier.get(entry))
      docs[i] = this.#docs.get(entry);
    return docs;
  }
}
