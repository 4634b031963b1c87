import { Best } from "./best.js";
import type { Corpus, Doc } from "./corpus.js";
import { COUNT_BITS, MAX_COUNT } from "./postings.js";
import type { Query } from "./query.js";

/** Shared by all searches, which are synchronous, so that none allocates in proportion to the corpus. */
let scores = new Float32Array(0);
let masks = new Int32Array(0);
let episodeScores = new Float32Array(0);
let episodeBests = new Float32Array(0);
let episodeCounts = new Int32Array(0);

function clearScratch({ docs, episodes }: Corpus): void {
  if (scores.length <= docs.length) {
    const size = docs.length * 2;
    scores = new Float32Array(size);
    masks = new Int32Array(size);
    episodeScores = new Float32Array(size);
    episodeBests = new Float32Array(size);
    episodeCounts = new Int32Array(size);
  }
  scores.fill(0, 0, docs.length + 1);
  masks.fill(0, 0, docs.length);
  episodeScores.fill(0, 0, episodes.length);
  episodeBests.fill(0, 0, episodes.length);
}

/** BM25's curve: repeats count for less and less, and for less in a long text. */
function saturate(count: number, relativeLength: number): number {
  return (count * 2) / (count + 0.6 + 0.4 * relativeLength);
}

/** How each memory and episode matches one query, as shares of the best. Good until the next is made. */
export class Matches {
  /** The documents that hold any concept. */
  readonly #found: number[] = [];
  #best = 0;
  #bestEpisode = 0;
  readonly #weights: readonly number[];

  constructor(corpus: Corpus, query: Query) {
    clearScratch(corpus);
    this.#weights = query.concepts.map(({ weight }) => weight);
    query.concepts.forEach(({ postings, weight }, bit) => {
      this.#score(corpus, postings, weight, 1 << bit);
    });
    for (const number of this.#found) {
      const score = scores[number] as number;
      const episode = corpus.episodeOf[number] as number;
      if (score > (episodeBests[episode] as number)) episodeBests[episode] = score;
      if (score > this.#best) this.#best = score;
      this.#bestEpisode = Math.max(this.#bestEpisode, episodeScores[episode] as number);
    }
  }

  /** The best by a rough score, which reads only flat arrays and takes adjacent numbers for neighbours. */
  likeliest(
    { episodeOf, speakerOf, timeOf }: Corpus,
    { speakers: [speaker], period }: Query,
    limit: number,
    isHidden?: (number: number) => boolean,
  ): number[] {
    const best = new Best<number>(limit);
    const found = this.#found;
    for (let i = found.length - 1; i >= 0; i--) {
      const number = found[i] as number;
      const around =
        number > 0 ? 0.5 * (scores[number - 1] as number) + 0.3 * (scores[number + 1] as number) : 0;
      let score = ((scores[number] as number) + around) / this.#best;
      score += (0.4 * (episodeScores[episodeOf[number] as number] as number)) / this.#bestEpisode;
      if (period && (timeOf[number] as number) >= period.from && (timeOf[number] as number) < period.to) {
        score += 0.7;
      }
      if (speaker !== undefined && best.wants(score + 0.2) && speakerOf[number] === speaker) score += 0.2;
      if (best.wants(score) && !isHidden?.(number)) best.add(number, score);
    }
    return best.entries.map(({ item }) => item);
  }

  own(doc: Doc | undefined): number {
    return doc ? (scores[doc.number] as number) / this.#best : 0;
  }

  episode(doc: Doc): number {
    return (episodeScores[doc.episode.number] as number) / this.#bestEpisode;
  }

  bestInEpisode(doc: Doc): number {
    return (episodeBests[doc.episode.number] as number) / this.#best;
  }

  /** One bit for each concept that it holds. */
  mask(doc: Doc | undefined): number {
    return doc ? (masks[doc.number] as number) : 0;
  }

  weigh(mask: number): number {
    let weight = 0;
    for (let rest = mask; rest; rest &= rest - 1) {
      weight += this.#weights[31 - Math.clz32(rest & -rest)] as number;
    }
    return weight;
  }

  share(weight: number): number {
    return weight / this.#best;
  }

  #score(corpus: Corpus, postings: Int32Array, weight: number, bit: number): void {
    const { episodeOf, lengthOf, docs, episodes } = corpus;
    const totalLength = corpus.totalLength || 1;
    const perLength = docs.length / totalLength;
    const touched: number[] = [];
    for (let i = 0; i < postings.length; i++) {
      const posting = postings[i] as number;
      const number = posting >> COUNT_BITS;
      const episode = episodeOf[number] as number;
      if (episode < 0) continue;
      const count = posting & MAX_COUNT;
      if (masks[number] === 0) this.#found.push(number);
      (masks[number] as number) |= bit;
      (scores[number] as number) += weight * saturate(count, (lengthOf[number] as number) * perLength);
      if (episodeCounts[episode] === 0) touched.push(episode);
      (episodeCounts[episode] as number) += count;
    }
    for (const episode of touched) {
      const relativeLength = ((episodes[episode]?.length ?? 0) * episodes.length) / totalLength;
      (episodeScores[episode] as number) +=
        weight * saturate(episodeCounts[episode] as number, relativeLength);
      episodeCounts[episode] = 0;
    }
  }
}
