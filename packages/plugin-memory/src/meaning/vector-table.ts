import { bestFirst } from "../ranking/best.js";
import type { Corpus } from "../ranking/corpus.js";
import type { Similarity } from "../ranking/meaning.js";

/** How many memories are compared in full. Of more, the signs of the dimensions choose these first. */
const SHORTLIST = 1_000;
const NEAREST = 100;
/** The mean and the spread are taken from about this many. */
const SAMPLE = 200;
/** Keeps a handful of alike memories from making a small difference look large. */
const MIN_SPREAD = 0.02;

/** Vectors by document number. */
export class VectorTable {
  readonly #vectors: (Int8Array | undefined)[] = [];
  /** For each document, one bit a dimension: whether it is above the centre. */
  #signs = new Int32Array(0);
  /** Some models put all texts on one side of most axes. */
  readonly #centre: readonly number[];
  bytes = 0;

  /** `unrelated` are vectors of other texts, which show what the model gives for no match while memories are few. */
  constructor(private readonly unrelated: readonly Int8Array[]) {
    this.#centre = Array.from(unrelated[0] ?? [], (_, i) =>
      average(unrelated.map((vector) => vector[i] ?? 0)),
    );
  }

  has(number: number): boolean {
    return this.#vectors[number] !== undefined;
  }

  set(number: number, vector: Int8Array): void {
    // Filled in order, since V8 makes a slow map of an array with a long gap.
    while (this.#vectors.length < number) this.#vectors.push(undefined);
    this.#vectors[number] = vector;
    this.bytes += 200 + vector.length + (vector.length >> 3);
    const signs = this.#signsOf(vector);
    if ((number + 1) * signs.length > this.#signs.length) {
      const larger = new Int32Array(2 * this.#vectors.length * signs.length);
      larger.set(this.#signs);
      this.#signs = larger;
    }
    this.#signs.set(signs, number * signs.length);
  }

  compare(query: Int8Array, { docs }: Corpus): Similarity {
    const vectors = this.#vectors;
    const known = new Float32Array(vectors.length);
    const of = (number: number): number | undefined => {
      const vector = vectors[number];
      if (vector) known[number] ||= cosine(query, vector);
      return vector && known[number];
    };
    const live: number[] = [];
    for (let number = 0; number < vectors.length; number++)
      if (vectors[number] && docs[number]) live.push(number);
    const step = Math.ceil(live.length / SAMPLE);
    const own = live.filter((_, i) => i % step === 0).map((number) => of(number) as number);
    const sample = [...own, ...this.unrelated.map((vector) => cosine(query, vector))];
    const mean = average(sample);
    const spread = Math.max(MIN_SPREAD, Math.sqrt(average(sample.map((value) => (value - mean) ** 2))));
    const shortlist = live.length > SHORTLIST ? first(SHORTLIST, live, this.#agreements(query)) : live;
    const above = shortlist.filter((number) => (of(number) as number) > mean);
    // A model finds all texts alike in a language that it does not know.
    const usual =
      own.length > 1 ? Math.max(mean, own.sort((a, b) => a - b)[own.length >> 2] as number) : mean;
    return { nearest: first(NEAREST, above, known), of, mean, spread, usual };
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
  #agreements(query: Int8Array): Uint16Array {
    const [asked, signs] = [this.#signsOf(query), this.#signs];
    const counts = new Uint16Array(this.#vectors.length);
    for (let number = 0, at = 0; number < counts.length; number++) {
      let count = 0;
      for (let i = 0; i < asked.length; i++)
        count += bitsIn(~((asked[i] as number) ^ (signs[at++] as number)));
      counts[number] = count;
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
