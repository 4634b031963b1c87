import type { Corpus, Doc, Passage } from "./corpus.js";
import type { Matches } from "./matches.js";

/** For each word of a query, how much of it a memory's nearest word holds. For the same words they add up to 1. */
export type NearestWords = (doc: Doc) => number[];

/** How alike an embedder finds one query and each memory. */
export interface Similarity {
  /** Nearest first. */
  readonly nearest: readonly Doc[];
  /** The cosine; undefined for a memory that has no vector yet. */
  of(doc: Doc): number | undefined;
  readonly nearestWords: NearestWords | undefined;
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
/** Where words have no vectors, these weigh what stands in for them: their spelling, and their text's vector. */
const STAND_INS = { spelling: 0.4, text: 0.15 };
/** Single words are near by chance more often than whole texts are. */
const WORDS_DISCOUNT = 0.6;
const MAX_DEVIATIONS = 6;
/** A memory that lies less than this far from the floor towards a perfect match is about something else. */
const FAR = 0.25;
/** A longer text may mention what its vector does not show. */
const ONE_SUBJECT_BYTES = 500;

/** How near each memory is to a query: as a whole, in standard deviations above the mean, and word by word. */
export class Meaning {
  readonly trust: number;
  readonly #episodeBests = new Map<number, number>();
  readonly #remarkWords = new Map<Doc, number[]>();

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
    let best = this.of(doc);
    for (const other of this.corpus.messagesAround(doc, 0)) best = Math.max(best, this.of(other));
    return best;
  }

  /** How much of the query its words hold by meaning. */
  wordsOf(doc: Doc): number {
    const shares = this.#nearestWordsFor(doc)?.(doc);
    if (shares) return sumOf(shares);
    return STAND_INS.spelling * this.words.held(this.words.messageMask(doc)) + STAND_INS.text * this.of(doc);
  }

  /** The same for the remarks at these places, between them. */
  wordsIn(passage: Passage, from: number, to: number): number {
    const { corpus, words } = this;
    const nearestWords = this.#nearestWordsFor(passage(0));
    if (!nearestWords) return STAND_INS.spelling * words.held(words.maskOf(passage, from, to));
    const remarks: number[][] = [];
    for (let place = from; place <= to; place++) {
      const remark = corpus.remark.get(passage(place));
      const best =
        this.#remarkWords.get(remark) ??
        bestOf([...corpus.messagesAround(passage(place), 0)].map(nearestWords));
      this.#remarkWords.set(remark, best);
      remarks.push(best);
    }
    return sumOf(bestOf(remarks));
  }

  bestInEpisode(doc: Doc): number {
    return Math.max(this.#episodeBests.get(this.corpus.episode.get(doc)) ?? 0, this.of(doc));
  }

  /** How far it lies from the usual towards a perfect match, from 0 to 1. Comparable between searches. */
  closeness(doc: Doc): number {
    const { of, usual } = this.similarity;
    const asWhole = ((of(doc) ?? usual) - usual) / (1 - usual) || 0;
    const byWords = sumOf(this.#nearestWordsFor(doc)?.(doc) ?? []);
    return this.trust * Math.max(asWhole, WORDS_DISCOUNT * byWords);
  }

  /** Whether the model is sure that it is about something else, whatever words it shares with the query. */
  isFar(doc: Doc): boolean {
    const { of, floor } = this.similarity;
    const canTell = this.trust === 1 && this.corpus.bytes.get(doc) <= ONE_SUBJECT_BYTES;
    return canTell && (of(doc) ?? 1) - floor < FAR * (1 - floor);
  }

  #nearestWordsFor(doc: Doc): NearestWords | undefined {
    return this.similarity.of(doc) === undefined ? undefined : this.similarity.nearestWords;
  }
}

/** The greatest at each place. */
function bestOf(lists: readonly number[][]): number[] {
  const best: number[] = [];
  for (const list of lists)
    for (let i = 0; i < list.length; i++) best[i] = Math.max(best[i] ?? -1, list[i] as number);
  return best;
}

function sumOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}
