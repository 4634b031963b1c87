import { bestFirst } from "./best.js";
import type { Corpus, Doc, Passage } from "./corpus.js";
import type { Concept, Query } from "./query.js";

/** A best match that holds less of the query than this does not count as a whole one. */
const WEAKEST_BEST = 0.4;

type Scratch = Record<"scores" | "roughScores" | "totals" | "episodeBests", Float32Array> &
  Record<"masks" | "messageMasks", Int32Array>;

function scratchOf(size: number): Scratch {
  const [floats, integers] = [() => new Float32Array(size), () => new Int32Array(size)];
  return {
    scores: floats(),
    roughScores: floats(),
    totals: floats(),
    episodeBests: floats(),
    masks: integers(),
    messageMasks: integers(),
  };
}

/** Shared by all searches, which are synchronous, so that none allocates in proportion to the corpus. */
let scratch = scratchOf(0);

/** How each remark and episode matches one query, as shares of the best. Good until the next is made. */
export class Matches {
  /** One document of each remark that holds any concept. */
  readonly #found: Doc[] = [];
  #best: number;

  constructor(
    private readonly corpus: Corpus,
    private readonly query: Query,
  ) {
    this.#best = WEAKEST_BEST * query.fullWeight;
    const size = corpus.count + 2;
    if (scratch.scores.length < size) scratch = scratchOf(2 * size);
    for (const numbers of Object.values(scratch)) numbers.fill(0, 0, size);
    for (const [place, concept] of query.concepts.entries()) {
      for (const docs of concept.lists) this.#score(docs, concept.weight, 1 << place);
    }
  }

  /** Room for each document's final score. */
  get totals(): Float32Array {
    return scratch.totals;
  }

  /** Best first by a rough score, which takes adjacent numbers for neighbours. */
  likeliest(): Iterable<Doc> {
    const { corpus } = this;
    const { speakers, period } = this.query;
    for (const doc of this.#found) {
      const after = (scratch.scores[doc + 1] as number) / this.#best;
      const time = period ? corpus.timeOf(doc) : 0;
      scratch.roughScores[doc] =
        this.own(doc) +
        0.5 * this.own(doc - 1) +
        0.3 * after +
        0.4 * this.bestInEpisode(doc) +
        (period && time >= period.from && time < period.to ? 0.7 : 0) +
        (corpus.speaker[doc] === speakers[0] ? 0.2 : 0);
    }
    return bestFirst(this.#found, scratch.roughScores);
  }

  own(doc: Doc): number {
    return (scratch.scores[this.corpus.remark.get(doc)] as number) / this.#best;
  }

  bestInEpisode(doc: Doc): number {
    return (scratch.episodeBests[this.corpus.episode.get(doc)] as number) / this.#best;
  }

  /** One bit for each concept that its remark holds. */
  mask(doc: Doc): number {
    return scratch.masks[this.corpus.remark.get(doc)] as number;
  }

  /** The same for the remarks at these places. */
  maskOf(passage: Passage, from: number, to: number): number {
    let mask = 0;
    for (let place = from; place <= to; place++) mask |= this.mask(passage(place));
    return mask;
  }

  messageMask(doc: Doc): number {
    return scratch.messageMasks[doc] as number;
  }

  /** The share of the query that these concepts are. */
  held(mask: number): number {
    return this.weigh(mask) / this.query.fullWeight;
  }

  weigh(mask: number): number {
    let weight = 0;
    for (let rest = mask; rest; rest &= rest - 1) {
      weight += (this.query.concepts[31 - Math.clz32(rest & -rest)] as Concept).weight;
    }
    return weight;
  }

  share(mask: number): number {
    return this.weigh(mask) / this.#best;
  }

  #score(docs: Int32Array, weight: number, bit: number): void {
    const { corpus } = this;
    const { scores, masks, messageMasks, episodeBests } = scratch;
    const perLength = corpus.remarks / (corpus.totalLength || 1);
    for (const doc of docs) {
      const episode = corpus.episode.get(doc);
      const remark = corpus.remark.get(doc);
      if (episode === 0) continue;
      (messageMasks[doc] as number) |= bit;
      if ((masks[remark] as number) & bit) continue;
      if (masks[remark] === 0) this.#found.push(doc);
      (masks[remark] as number) |= bit;
      // As in BM25, a match counts for less in a long text.
      const score =
        (scores[remark] as number) + weight / (0.8 + 0.2 * corpus.remarkLength.get(remark) * perLength);
      scores[remark] = score;
      if (score > (episodeBests[episode] as number)) episodeBests[episode] = score;
      if (score > this.#best) this.#best = score;
    }
  }
}
