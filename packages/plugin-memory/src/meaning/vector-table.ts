import { bestFirst } from "../ranking/best.js";
import { Column } from "../ranking/column.js";
import type { Corpus, Doc } from "../ranking/corpus.js";
import type { Similarity } from "../ranking/meaning.js";
import { average, cosine, distance, signsOf } from "./arithmetic.js";
import type { Embedding } from "./model.js";
import { probesIn } from "./probes.js";
import { WordTable } from "./word-table.js";

/** How many memories are compared in full. Of more, the signs of the dimensions choose these first. */
const SHORTLIST = 1_000;
const NEAREST = 100;
/** The mean, the spread and the trust are each taken from about this many. */
const SAMPLE = 200;
/** Keeps a handful of alike memories from making a small difference look large. */
const MIN_SPREAD = 0.02;
/** A word is rare if at most this many memories hold it. */
const RARE = 5;
/** How many vectors share one allocation. */
const PAGE = 64;

/** Vectors by document number. */
export class VectorTable {
  readonly #pages: Int8Array[] = [];
  /** 1 for each document that has a vector. */
  readonly #present = new Column();
  /** For each document, one bit a dimension: whether it is above the centre. */
  readonly #signs = new Column();
  /** Some models put all texts on one side of most axes. */
  readonly #centre: readonly number[];
  readonly #unrelated: readonly Int8Array[];
  /** Such a model adds nothing to the ranking by words but noise. */
  readonly #onlyCountsWords: boolean;
  readonly #words: WordTable;

  constructor(embeddings: readonly Embedding[]) {
    const probes = probesIn(embeddings.map(({ vector }) => vector));
    const unrelated = probes.map(({ plain }) => plain);
    this.#unrelated = unrelated;
    this.#onlyCountsWords = probes.every(
      ({ plain, reworded, decoy }) => cosine(plain, decoy) > cosine(plain, reworded),
    );
    this.#centre = Array.from(unrelated[0] ?? [], (_, i) =>
      average(unrelated.map((vector) => vector[i] ?? 0)),
    );
    this.#words = new WordTable(embeddings.map(({ words }) => words));
  }

  get bytes(): number {
    return this.#pages.length * PAGE * 1.25 * this.#centre.length + this.#words.bytes;
  }

  has(doc: Doc): boolean {
    return this.#present.get(doc) === 1;
  }

  set(doc: Doc, { vector, words }: Embedding): void {
    const { length } = this.#centre;
    while (this.#pages.length * PAGE <= doc) this.#pages.push(new Int8Array(PAGE * length));
    this.#vectorOf(doc).set(vector.subarray(0, length));
    this.#present.set(doc, 1);
    const signs = signsOf(vector, this.#centre);
    for (const [i, word] of signs.entries()) this.#signs.set(doc * signs.length + i, word);
    this.#words.set(doc, words);
  }

  compare(embedding: Embedding, corpus: Corpus): Similarity {
    const query = embedding.vector;
    const known = new Float32Array(corpus.count + 1);
    const of = (doc: Doc): number | undefined => {
      if (!this.has(doc) || doc >= known.length) return undefined;
      known[doc] ||= cosine(query, this.#vectorOf(doc));
      return known[doc];
    };
    const live: Doc[] = [];
    for (let doc = 1; doc <= corpus.count; doc++)
      if (this.has(doc) && corpus.episode.get(doc)) live.push(doc);
    const step = Math.ceil(live.length / SAMPLE);
    const others = live.filter((_, i) => i % step === 0);
    const own = others.map((doc) => of(doc) as number);
    const foreign = this.#unrelated.map((vector) => cosine(query, vector));
    const sample = [...own, ...foreign];
    const mean = average(sample);
    const spread = Math.max(MIN_SPREAD, Math.sqrt(average(sample.map((value) => (value - mean) ** 2))));
    const shortlist = live.length > SHORTLIST ? first(SHORTLIST, live, this.#agreements(query, live)) : live;
    const above = shortlist.filter((doc) => (of(doc) as number) > mean);
    // A model finds all texts alike in a language that it does not know.
    const usual =
      own.length > 1 ? Math.max(mean, own.sort((a, b) => a - b)[own.length >> 2] as number) : mean;
    return {
      nearest: first(NEAREST, above, known),
      of,
      nearestWords: this.#words.compare(embedding, corpus),
      mean,
      spread,
      usual,
      floor: Math.min(usual, average(foreign)),
      trust: this.#onlyCountsWords ? 0 : this.#trust(corpus, others),
    };
  }

  /**
   * A model that knows these texts finds two that share a rare word nearer than one of them and any of `others`.
   * One that knows nothing does so half the time. Where there are few such pairs, it has the benefit of the doubt.
   */
  #trust({ postings }: Corpus, others: readonly Doc[]): number {
    let [wins, trials] = [8, 8];
    for (const term of others.length > 0 ? postings.terms() : []) {
      const [a = 0, b = 0] = postings.countOf(term) <= RARE ? postings.docsOf(term) : [];
      const other = others[term % others.length] as Doc;
      if (!this.has(a) || !this.has(b) || other === a || other === b) continue;
      const vector = this.#vectorOf(a);
      const lead = cosine(vector, this.#vectorOf(b)) - cosine(vector, this.#vectorOf(other));
      // A draw says nothing against the model.
      if (lead >= 0) wins++;
      if (++trials === SAMPLE) break;
    }
    return Math.max(0, Math.min(1, (wins / trials - 0.62) / 0.13));
  }

  #vectorOf(doc: Doc): Int8Array {
    const start = (doc % PAGE) * this.#centre.length;
    return (this.#pages[Math.floor(doc / PAGE)] as Int8Array).subarray(start, start + this.#centre.length);
  }

  /** By document number, how many of its signs are the query's. */
  #agreements(query: Int8Array, docs: readonly Doc[]): Uint16Array {
    const asked = signsOf(query, this.#centre);
    const counts = new Uint16Array((docs.at(-1) as Doc) + 1);
    const signs = this.#signs.view(0, counts.length * asked.length);
    for (const doc of docs) counts[doc] = query.length - distance(asked, signs, doc * asked.length);
    return counts;
  }
}

function first(count: number, numbers: number[], scores: ArrayLike<number>): number[] {
  const best: number[] = [];
  for (const number of bestFirst(numbers, scores)) if (best.push(number) === count) break;
  return best;
}
