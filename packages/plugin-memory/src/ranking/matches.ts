import { bestFirst } from "./best.js";
import type { Corpus, Doc } from "./corpus.js";
import type { Concept, Query } from "./query.js";

function scratchOf(
  size: number,
): Record<"scores" | "roughScores" | "episodeBests", Float32Array> &
  Record<"masks" | "messageMasks", Int32Array> {
  const [floats, integers] = [() => new Float32Array(size), () => new Int32Array(size)];
  return {
    scores: floats(),
    roughScores: floats(),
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
  readonly #found: number[] = [];
  #best = 0;

  constructor(
    private readonly corpus: Corpus,
    private readonly query: Query,
  ) {
    const size = corpus.docs.length + 1;
    if (scratch.scores.length < size) scratch = scratchOf(2 * size);
    for (const numbers of Object.values(scratch)) numbers.fill(0, 0, size);
    for (const [place, concept] of query.concepts.entries()) this.#score(concept, 1 << place);
    this.#best ||= 1;
  }

  /** Best first by a rough score, which reads only flat arrays and takes adjacent numbers for neighbours. */
  likeliest(): Iterable<number> {
    const { episodeOf, remarkOf, speakerOf, timeOf } = this.corpus;
    const { speakers, period } = this.query;
    const { scores, roughScores, episodeBests } = scratch;
    for (const number of this.#found) {
      const remark = remarkOf[number] as number;
      const before = remark > 0 ? (scores[remarkOf[remark - 1] as number] as number) : 0;
      const around = 0.5 * before + 0.3 * (scores[number + 1] as number);
      const episode = 0.4 * (episodeBests[episodeOf[number] as number] as number);
      const time = timeOf[number] as number;
      roughScores[number] =
        ((scores[remark] as number) + around + episode) / this.#best +
        (period && time >= period.from && time < period.to ? 0.7 : 0) +
        (speakerOf[number] === speakers[0] ? 0.2 : 0);
    }
    return bestFirst(this.#found, roughScores);
  }

  own(doc: Doc | undefined): number {
    return doc ? (scratch.scores[doc.remark] as number) / this.#best : 0;
  }

  bestInEpisode(doc: Doc): number {
    return (scratch.episodeBests[doc.episode] as number) / this.#best;
  }

  /** One bit for each concept that its remark holds. */
  mask(doc: Doc | undefined): number {
    return doc ? (scratch.masks[doc.remark] as number) : 0;
  }

  messageMask(doc: Doc): number {
    return scratch.messageMasks[doc.number] as number;
  }

  remarkHas(doc: Doc | undefined, trait: number): number {
    return doc && (this.corpus.remarkTraits[doc.remark] as number) & trait ? 1 : 0;
  }

  /** The share of the query that its own words hold. */
  held(doc: Doc): number {
    return this.weigh(this.messageMask(doc)) / this.query.fullWeight;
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

  #score({ lists, weight }: Concept, bit: number): void {
    const { episodeOf, remarkOf, remarkLengths, remarks, totalLength } = this.corpus;
    const { scores, masks, messageMasks, episodeBests } = scratch;
    const perLength = remarks / (totalLength || 1);
    for (const postings of lists) {
      for (const number of postings) {
        const episode = episodeOf[number] as number;
        const remark = remarkOf[number] as number;
        if (episode < 0) continue;
        (messageMasks[number] as number) |= bit;
        if ((masks[remark] as number) & bit) continue;
        if (masks[remark] === 0) this.#found.push(number);
        (masks[remark] as number) |= bit;
        // As in BM25, a match counts for less in a long text.
        const score =
          (scores[remark] as number) + weight / (0.8 + 0.2 * (remarkLengths[remark] as number) * perLength);
        scores[remark] = score;
        if (score > (episodeBests[episode] as number)) episodeBests[episode] = score;
        if (score > this.#best) this.#best = score;
      }
    }
  }
}
