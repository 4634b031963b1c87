import type { Corpus, Doc } from "./corpus.js";
import type { Matches } from "./matches.js";

/** How alike an embedder finds one query and each memory. */
export interface Similarity {
  /** Nearest first. */
  readonly nearest: readonly Doc[];
  /** The cosine; undefined for a memory that has no vector yet. */
  of(doc: Doc): number | undefined;
  /** The mean and the standard deviation over the memories, which put every model on one scale. */
  readonly mean: number;
  readonly spread: number;
  /** The cosine of a memory that does not stand out from the others. */
  readonly usual: number;
  /** That of a text which has nothing to do with the query. It is lower where all memories share its subject. */
  readonly floor: number;
  /** From 0 to 1: how well the model knows these memories. At 0 it changes nothing. */
  readonly trust: number;
}

/** Where the best match by words usually lies, in standard deviations. */
const USUAL_MATCH = 3;
const MAX_DEVIATIONS = 6;
/** A memory that lies less than this far from the floor towards a perfect match is about something else. */
const FAR = 0.25;
/** A longer text may mention what its vector does not show. */
const ONE_SUBJECT_BYTES = 500;

/** How near each memory is to a query, in standard deviations above the mean. */
export class Meaning {
  readonly trust: number;
  readonly #episodeBests = new Map<number, number>();

  constructor(
    private readonly similarity: Similarity,
    private readonly words: Matches,
    private readonly corpus: Corpus,
  ) {
    this.trust = similarity.trust;
    for (const doc of similarity.nearest.toReversed())
      this.#episodeBests.set(corpus.episode.get(doc), this.of(doc));
  }

  /** A memory that has no vector yet is taken to be as near as its words suggest. */
  of(doc: Doc): number {
    const { of, mean, spread } = this.similarity;
    const cosine = of(doc);
    if (cosine === undefined) return USUAL_MATCH * this.words.own(doc);
    return Math.min(MAX_DEVIATIONS, (cosine - mean) / spread);
  }

  /** Of the nearest message in its remark. */
  ofRemark(doc: Doc): number {
    const { remark, previous, next } = this.corpus;
    let best = this.of(doc);
    for (const side of [previous, next]) {
      for (
        let other = side.get(doc);
        other && remark.get(other) === remark.get(doc);
        other = side.get(other)
      ) {
        best = Math.max(best, this.of(other));
      }
    }
    return best;
  }

  bestInEpisode(doc: Doc): number {
    return Math.max(this.#episodeBests.get(this.corpus.episode.get(doc)) ?? 0, this.of(doc));
  }

  /** How far it lies from the usual towards a perfect match, from 0 to 1. Comparable between searches. */
  closeness(doc: Doc): number {
    const { of, usual } = this.similarity;
    return this.trust * (((of(doc) ?? usual) - usual) / (1 - usual) || 0);
  }

  /** Whether the model is sure that it is about something else, whatever words it shares with the query. */
  isFar(doc: Doc): boolean {
    const { of, floor } = this.similarity;
    const canTell = this.trust === 1 && this.corpus.bytes.get(doc) <= ONE_SUBJECT_BYTES;
    return canTell && (of(doc) ?? 1) - floor < FAR * (1 - floor);
  }
}
