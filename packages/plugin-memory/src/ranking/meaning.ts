import type { Corpus, Doc } from "./corpus.js";
import type { Matches } from "./matches.js";

/** How alike an embedder finds one query and each memory. */
export interface Similarity {
  /** Document numbers, nearest first. */
  readonly nearest: readonly number[];
  /** The cosine; undefined for a memory that has no vector yet. */
  of(number: number): number | undefined;
  /** The mean and the standard deviation over the memories, which put every model on one scale. */
  readonly mean: number;
  readonly spread: number;
  /** The cosine of a memory that has nothing to do with the query. */
  readonly usual: number;
}

/** Where the best match by words usually lies, in standard deviations. */
const USUAL_MATCH = 3;
const MAX_DEVIATIONS = 6;

/** How near each memory is to a query, in standard deviations above the mean. */
export class Meaning {
  /**
   * From 0 to 1: how far the model agrees that the good matches by words are near. A model that knows nothing
   * of these texts gets 0, and so changes nothing. Where words find little, it has the benefit of the doubt.
   */
  readonly trust: number;
  readonly #episodeBests = new Map<number, number>();

  constructor(
    private readonly similarity: Similarity,
    private readonly words: Matches,
    { docs }: Corpus,
    matched: readonly Doc[],
  ) {
    let [agreement, evidence] = [0.75, 0.5];
    for (const doc of matched) {
      const weight = Math.min(1, words.held(doc)) ** 2;
      agreement += weight * this.of(doc);
      evidence += weight;
    }
    this.trust = Math.max(0, Math.min(1, (agreement / evidence - 0.4) / 0.5));
    for (const number of similarity.nearest.toReversed()) {
      const doc = docs[number];
      if (doc) this.#episodeBests.set(doc.episode, this.of(doc));
    }
  }

  /** A memory that has no vector yet is taken to be as near as its words suggest. */
  of(doc: Doc): number {
    const { of, mean, spread } = this.similarity;
    const cosine = of(doc.number);
    if (cosine === undefined) return USUAL_MATCH * this.words.own(doc);
    return Math.min(MAX_DEVIATIONS, (cosine - mean) / spread);
  }

  ofRemark(doc: Doc | undefined): number {
    if (!doc) return 0;
    let best = this.of(doc);
    for (const side of ["previous", "next"] as const) {
      for (let other = doc[side]; other?.remark === doc.remark; other = other[side]) {
        best = Math.max(best, this.of(other));
      }
    }
    return best;
  }

  bestInEpisode(doc: Doc): number {
    return Math.max(this.#episodeBests.get(doc.episode) ?? 0, this.of(doc));
  }

  /** How far it lies from the usual towards a perfect match, from 0 to 1. Comparable between searches. */
  closeness({ number }: Doc): number {
    const { of, usual } = this.similarity;
    return this.trust * (((of(number) ?? usual) - usual) / (1 - usual) || 0);
  }
}
