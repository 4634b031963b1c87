import { Column } from "./column.js";
import { HashTable } from "./hash-table.js";

/** The documents that hold each term. All share one column, in which a term's run moves to the end when it is full. */
export class Postings {
  /** Each term's place in `#starts` and `#counts`. */
  readonly #places = new HashTable();
  readonly #starts = new Column();
  readonly #counts = new Column();
  readonly #docs = new Column();
  #end = 0;

  /** Documents must come in order. Gives the one that last held the term, which may be this one, or 0. */
  add(term: number, doc: number): number {
    const place = this.#places.find(term) || this.#places.add(term);
    const count = this.#counts.get(place);
    const start = this.#starts.get(place);
    const last = count && this.#docs.get(start + count - 1);
    if (last === doc) return last;
    // A run's room is a power of two.
    if ((count & (count - 1)) === 0) {
      for (let i = 0; i < count; i++) this.#docs.set(this.#end + i, this.#docs.get(start + i));
      this.#starts.set(place, this.#end);
      this.#end += 2 * count || 1;
    }
    this.#docs.set(this.#starts.get(place) + count, doc);
    this.#counts.set(place, count + 1);
    return last;
  }

  *terms(): Generator<number> {
    for (let place = 1; place <= this.#places.count; place++) yield this.#places.hashes.get(place);
  }

  countOf(term: number): number {
    return this.#counts.get(this.#places.find(term));
  }

  /** In order. Good until the next `add`. */
  docsOf(term: number): Int32Array {
    const start = this.#starts.get(this.#places.find(term));
    return this.#docs.view(start, start + this.countOf(term));
  }
}
