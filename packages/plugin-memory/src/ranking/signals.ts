import { DAY_MS } from "../text/dates.js";
import { Trait } from "../text/english.js";
import type { Corpus, Doc } from "./corpus.js";
import type { Matches } from "./matches.js";
import type { Meaning } from "./meaning.js";
import type { Query } from "./query.js";

/** Each signal's weight by words alone, and with a trusted embedder. `bench/memory.mjs --fit` fits them. */
const WEIGHTS = {
  message: [0.6, 0.2],
  own: [1.6, 0.9],
  introduces: [0.7, 1],
  previous: [1.2, 1.2],
  answersMatch: [1.3, 0.2],
  secondPrevious: [0.9, 0.4],
  exchange: [1.6, 1.5],
  passage: [1.4, 1],
  bestInEpisode: [2.7, 1.4],
  near: [0, 0.15],
  nearWithoutWords: [0, 0.3],
  remarkNear: [0, 0.29],
  secondPreviousNear: [0, 0.15],
  nearestInEpisode: [0, 0.43],
  speaker: [2.5, 2.5],
  inPeriod: [4.6, 4.6],
  afterPeriod: [3.1, 3],
  givesTime: [2.1, 2.1],
  givesAmount: [1.6, 1.3],
  length: [1.3, 1.4],
  fresh: [1.1, 0.9],
  opens: [0.5, 0.6],
} as const;

/** A longer text is no likelier to state the fact. */
const FULL_BYTES = 300;

type Signal = keyof typeof WEIGHTS;
type Weights = Record<Signal, number>;

function bySignal(valueFor: (signal: Signal) => number): Weights {
  return Object.fromEntries(Object.keys(WEIGHTS).map((name) => [name, valueFor(name as Signal)])) as Weights;
}

const BY_WORDS = bySignal((signal) => WEIGHTS[signal][0]);

/** Scores memories for one query. */
export class Scorer {
  readonly #weights: Weights;

  constructor(
    private readonly corpus: Corpus,
    private readonly query: Query,
    private readonly words: Matches,
    private readonly meaning: Meaning | undefined,
  ) {
    this.#weights = meaning
      ? bySignal((signal) => BY_WORDS[signal] + meaning.trust * (WEIGHTS[signal][1] - BY_WORDS[signal]))
      : BY_WORDS;
  }

  /** The weighted sum of its signals. */
  score(doc: Doc, weights: Weights = this.#weights): number {
    return this.#byWords(doc, weights) + this.#byMeaning(doc, weights) + this.#byFacts(doc, weights);
  }

  signalsOf(doc: Doc): Record<string, number> {
    const none = bySignal(() => 0);
    return bySignal((signal) => this.score(doc, { ...none, [signal]: 1 }));
  }

  /** How much of the query it holds, or answers: about 1 for all of it. Comparable between searches. */
  coverage(doc: Doc): number {
    const { corpus, words, query } = this;
    const previous = corpus.remarkBefore(doc);
    const answers = this.#remarkHas(previous, Trait.question);
    const own = words.mask(doc);
    const prompted = words.mask(previous) & ~own;
    if (!own) {
      const isReply = answers || (corpus.speaker[doc] === "assistant" && corpus.freshness.get(doc) > 50);
      return isReply ? (0.9 * words.weigh(prompted)) / query.fullWeight : 0;
    }
    // Each concept counts once, at the nearest place where it is found.
    const nearby = words.weigh(words.maskAround(doc, 2) & ~own & ~prompted);
    return (
      (words.weigh(own) + (answers ? 0.9 : 0.6) * words.weigh(prompted) + 0.4 * nearby) / query.fullWeight
    );
  }

  /** The words of the memory, of its remark and of those around it. */
  #byWords(doc: Doc, weights: Weights): number {
    const { corpus, words, query } = this;
    const previous = corpus.remarkBefore(doc);
    const second = corpus.remarkBefore(previous);
    return (
      weights.message * words.share(words.messageMask(doc)) +
      weights.own * words.own(doc) +
      weights.introduces * words.share(words.mask(doc) & ~words.mask(previous) & ~words.mask(second)) +
      weights.previous * words.own(previous) +
      weights.answersMatch * words.own(previous) * this.#remarkHas(previous, Trait.question) +
      weights.secondPrevious * words.own(second) +
      weights.exchange * Math.min(1, words.weigh(words.maskAround(doc, 2)) / query.fullWeight) +
      weights.passage * words.share(words.maskAround(doc, 4)) +
      weights.bestInEpisode * words.bestInEpisode(doc)
    );
  }

  /** How near each of those is in meaning. */
  #byMeaning(doc: Doc, weights: Weights): number {
    const { corpus, words, meaning } = this;
    if (!meaning) return 0;
    const second = corpus.remarkBefore(corpus.remarkBefore(doc));
    return (
      weights.near * meaning.of(doc) +
      weights.nearWithoutWords * (words.mask(doc) ? 0 : meaning.of(doc)) +
      weights.remarkNear * meaning.ofRemark(doc) +
      weights.secondPreviousNear * meaning.ofRemark(second) +
      weights.nearestInEpisode * meaning.bestInEpisode(doc)
    );
  }

  /** Who spoke and when, whether it holds the kind of answer that is asked for, and whether it states anything. */
  #byFacts(doc: Doc, weights: Weights): number {
    const { corpus, query } = this;
    const { intent, speakers, period } = query;
    // Notes are about the user.
    const speaker = corpus.speaker[doc] === "note" ? "user" : corpus.speaker[doc];
    const time = corpus.timeOf(doc);
    return (
      (speaker === speakers[0] ? weights.speaker / Math.min(2, speakers.length) : 0) +
      (period && time >= period.from && time < period.to ? weights.inPeriod : 0) +
      (period && time >= period.to ? weights.afterPeriod * Math.exp((period.to - time) / (7 * DAY_MS)) : 0) +
      (intent.asksWhen ? weights.givesTime * this.#remarkHas(doc, Trait.time) : 0) +
      (intent.asksAmount && corpus.traits.get(doc) & Trait.number ? weights.givesAmount : 0) +
      weights.length * Math.log1p(Math.min(FULL_BYTES, corpus.bytes.get(doc))) +
      (weights.fresh * corpus.freshness.get(doc)) / 100 +
      weights.opens / (1 + corpus.position.get(doc))
    );
  }

  #remarkHas(doc: Doc, trait: number): number {
    return this.corpus.remarkTraits.get(this.corpus.remark.get(doc)) & trait ? 1 : 0;
  }
}
