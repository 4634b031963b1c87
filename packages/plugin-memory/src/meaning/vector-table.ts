import { bestFirst } from "../ranking/best.js";
import { Column } from "../ranking/column.js";
import type { Corpus, Doc } from "../ranking/corpus.js";
import type { Similarity } from "../ranking/meaning.js";
import { probesIn } from "./probes.js";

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
  bytes = 0;

  constructor(probeVectors: readonly Int8Array[]) {
    const probes = probesIn(probeVectors);
    const unrelated = probes.map(({ plain }) => plain);
    this.#unrelated = unrelated;
    this.#onlyCountsWords = probes.every(
      ({ plain, reworded, decoy }) => cosine(plain, decoy) > cosine(plain, reworded),
    );
    this.#centre = Array.from(unrelated[0] ?? [], (_, i) =>
      average(unrelated.map((vector) => vector[i] ?? 0)),
    );
  }

  has(doc: Doc): boolean {
    return this.#present.get(doc) === 1;
  }

  set(doc: Doc, vector: Int8Array): void {
    const { length } = this.#centre;
    for (; this.#pages.length * PAGE <= doc; this.bytes += PAGE * (length + length / 4)) {
      this.#pages.push(new Int8Array(PAGE * length));
    }
    this.#vectorOf(doc).set(vector.subarray(0, length));
    this.#present.set(doc, 1);
    const signs = this.#signsOf(vector);
    for (const [i, word] of signs.entries()) this.#signs.set(doc * signs.length + i, word);
  }

  compare(query: Int8Array, corpus: Corpus): Similarity {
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
    const shortlist =
      live.length > SHORTLIST ? first(SHORTLIST, live, this.#agreements(query, corpus)) : live;
    const above = shortlist.filter((doc) => (of(doc) as number) > mean);
    // A model finds all texts alike in a language that it does not know.
    const usual =
      own.length > 1 ? Math.max(mean, own.sort((a, b) => a - b)[own.length >> 2] as number) : mean;
    return {
      nearest: first(NEAREST, above, known),
      of,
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

  #signsOf(vector: Int8Array): Int32Array {
    const centre = this.#centre;
    const signs = new Int32Array(Math.ceil(centre.length / 32));
    for (let i = 0; i < centre.length; i++) {
      (signs[i >> 5] as number) |= Number((vector[i] as number) > (centre[i] as number)) << i;
    }
    return signs;
  }

  /** By document number, how many of its signs are the query's. */
  #agreements(query: Int8Array, { count }: Corpus): Uint16Array {
    const [asked, signs] = [this.#signsOf(query), this.#signs];
    const counts = new Uint16Array(count + 1);
    for (let doc = 0, at = 0; doc < counts.length; doc++) {
      let same = 0;
      for (let i = 0; i < asked.length; i++) same += bitsIn(~((asked[i] as number) ^ signs.get(at++)));
      counts[doc] = same;
    }
    return counts;
  }
}

function first(count: number, numbers: number[], scores: ArrayLike<number>): number[] {
  const best: number[] = [];
  for (const number of bestFirst(numbers, scores)) if (best.push(number) === count) break;
  return best;
}

function average(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function bitsIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function cosine(a: Int8Array, b: Int8Array): number {
  let [product, aSquared, bSquared] = [0, 0, 0];
  for (let i = 0; i < a.length; i++) {
    const x = a[i] as number;
    const y = b[i] as number;
    product += x * y;
    aSquared += x * x;
    bSquared += y * y;
  }
  return product / Math.sqrt(aSquared * bSquared) || 0;
}
