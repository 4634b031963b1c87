import { namesIn } from "../text/analyze.js";
import { Best } from "./best.js";
import { type Corpus, type Doc, Fact, ROW } from "./corpus.js";
import { COUNT_BITS, MAX_COUNT } from "./postings.js";
import { type Query, rarity } from "./query.js";

/** A name that more memories hold links nothing. */
const RARE_NAME = 25;
/** About the rarity of two names. */
const FULLY_SHARED = 15;

/** Shared by all searches, which are synchronous, so that none allocates in proportion to the corpus. */
let scores = new Float32Array(0);
let masks = new Int32Array(0);
let messageMasks = new Int32Array(0);
let episodeScores = new Float32Array(0);
let episodeBests = new Float32Array(0);
let episodeCounts = new Int32Array(0);

function clearScratch({ docs, episodes }: Corpus): void {
  if (scores.length <= docs.length) {
    const size = docs.length * 2;
    scores = new Float32Array(size);
    masks = new Int32Array(size);
    messageMasks = new Int32Array(size);
    episodeScores = new Float32Array(size);
    episodeBests = new Float32Array(size);
    episodeCounts = new Int32Array(size);
  }
  scores.fill(0, 0, docs.length + 1);
  masks.fill(0, 0, docs.length);
  messageMasks.fill(0, 0, docs.length);
  episodeScores.fill(0, 0, episodes.length);
  episodeBests.fill(0, 0, episodes.length);
}

/** BM25's curve: repeats count for less and less, and for less in a long text. */
function saturate(count: number, relativeLength: number): number {
  return (count * 2) / (count + 0.6 + 0.4 * relativeLength);
}

/** How each remark and episode matches one query, as shares of the best. Good until the next is made. */
export class Matches {
  /** One document of each remark that holds any concept. */
  readonly #found: number[] = [];
  #best = 0;
  #bestEpisode = 0;
  readonly #weights: readonly number[];
  readonly #terms: readonly number[];
  readonly #corpus: Corpus;
  readonly #shared = new Map<number, number>();

  constructor(corpus: Corpus, query: Query) {
    this.#corpus = corpus;
    this.#terms = query.terms;
    clearScratch(corpus);
    this.#weights = query.concepts.map(({ weight }) => weight);
    query.concepts.forEach(({ lists, weight }, bit) => {
      this.#score(corpus, lists, weight, 1 << bit);
    });
  }

  /** The best by a rough score, which reads only flat arrays and takes adjacent numbers for neighbours. */
  likeliest(
    { facts, speakerOf, timeOf }: Corpus,
    { speakers: [speaker], period }: Query,
    limit: number,
    isHidden?: (number: number) => boolean,
  ): number[] {
    const best = new Best<number>(limit);
    const [perScore, perEpisodeScore] = [1 / this.#best, 0.4 / this.#bestEpisode];
    const mostBonus = (period ? 0.7 : 0) + (speaker === undefined ? 0 : 0.2);
    const found = this.#found;
    for (let i = found.length - 1; i >= 0; i--) {
      const number = found[i] as number;
      const remark = facts[ROW * number + Fact.remark] as number;
      const before = remark > 0 ? (scores[facts[ROW * (remark - 1) + Fact.remark] as number] as number) : 0;
      let score =
        ((scores[remark] as number) + 0.5 * before + 0.3 * (scores[number + 1] as number)) * perScore;
      score += (episodeScores[facts[ROW * number + Fact.episode] as number] as number) * perEpisodeScore;
      if (!best.wants(score + mostBonus)) continue;
      if (period && (timeOf[number] as number) >= period.from && (timeOf[number] as number) < period.to) {
        score += 0.7;
      }
      if (speaker !== undefined && speakerOf[number] === speaker) score += 0.2;
      if (best.wants(score) && !isHidden?.(number)) best.add(number, score);
    }
    return best.entries.map(({ item }) => item);
  }

  own(doc: Doc | undefined): number {
    return doc ? (scores[doc.remark] as number) / this.#best : 0;
  }

  bestInEpisode(doc: Doc): number {
    return (episodeBests[doc.episode.number] as number) / this.#best;
  }

  /** One bit for each concept that its remark holds. */
  mask(doc: Doc | undefined): number {
    return doc ? (masks[doc.remark] as number) : 0;
  }

  messageMask(doc: Doc): number {
    return messageMasks[doc.number] as number;
  }

  remarkHas(doc: Doc | undefined, trait: number): number {
    return doc && (this.#corpus.facts[ROW * doc.remark + Fact.traits] as number) & trait ? 1 : 0;
  }

  /** A second pass: finds the remarks that share rare names with these matches, and gives the strongest few. */
  followNames(seeds: readonly Doc[], limit: number): number[] {
    const corpus = this.#corpus;
    const seen = new Set(this.#terms);
    for (const seed of seeds) {
      for (const term of namesIn(seed.memory.text)) {
        const count = corpus.postings.count(term);
        if (seen.has(term) || count > RARE_NAME) continue;
        seen.add(term);
        for (const posting of corpus.postings.of(term)) {
          const remark = corpus.facts[ROW * (posting >> COUNT_BITS) + Fact.remark] as number;
          if (remark === seed.remark) continue;
          this.#shared.set(remark, (this.#shared.get(remark) ?? 0) + rarity(corpus, count) / FULLY_SHARED);
        }
      }
    }
    return [...this.#shared]
      .sort((a, b) => b[1] - a[1])
      .slice(0, limit)
      .map(([remark]) => remark);
  }

  namesShared(doc: Doc): number {
    return Math.min(1, this.#shared.get(doc.remark) ?? 0);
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

  #score(corpus: Corpus, lists: readonly Int32Array[], weight: number, bit: number): void {
    const { facts, remarks, episodes } = corpus;
    const totalLength = corpus.totalLength || 1;
    const perLength = remarks / totalLength;
    const touched: number[] = [];
    const found = this.#found;
    for (const postings of lists) {
      for (let i = 0; i < postings.length; i++) {
        const number = (postings[i] as number) >> COUNT_BITS;
        const count = (postings[i] as number) & MAX_COUNT;
        const episode = facts[ROW * number + Fact.episode] as number;
        if (episode < 0) continue;
        if (episodeCounts[episode] === 0) touched.push(episode);
        (episodeCounts[episode] as number) += count;
        (messageMasks[number] as number) |= bit;
        const remark = facts[ROW * number + Fact.remark] as number;
        const held = masks[remark] as number;
        if (held & bit) continue;
        if (held === 0) found.push(number);
        masks[remark] = held | bit;
        const score =
          (scores[remark] as number) +
          weight * saturate(count, (facts[ROW * remark + Fact.length] as number) * perLength);
        scores[remark] = score;
        if (score > (episodeBests[episode] as number)) episodeBests[episode] = score;
      }
    }
    for (const episode of touched) {
      const relativeLength = ((episodes[episode]?.length ?? 0) * episodes.length) / totalLength;
      (episodeScores[episode] as number) +=
        weight * saturate(episodeCounts[episode] as number, relativeLength);
      episodeCounts[episode] = 0;
      this.#best = Math.max(this.#best, episodeBests[episode] as number);
      this.#bestEpisode = Math.max(this.#bestEpisode, episodeScores[episode] as number);
    }
  }
}
