import { DAY_MS } from "../text/dates.js";
import { Trait } from "../text/english.js";
import { type Corpus, type Doc, type Passage, REACH } from "./corpus.js";
import type { Matches } from "./matches.js";
import type { Meaning } from "./meaning.js";
import type { Query } from "./query.js";

/** Each signal's weight by words alone, and with a trusted embedder. `bench/memory.mjs --fit` fits them. */
const WEIGHTS = {
  message: [0.6, 0],
  own: [1.4, 0.6],
  introduces: [0.9, 0.7],
  previous: [1.1, 0.8],
  answersMatch: [1.4, 0],
  secondPrevious: [1, 0],
  exchange: [1.9, 0.8],
  passage: [1.6, 0.9],
  bestInEpisode: [2.1, 0.7],
  nearWithoutWords: [0, 0.24],
  remarkNear: [0, 0.31],
  secondPreviousNear: [0, 0.13],
  nearestInEpisode: [0, 0.22],
  wordsNear: [0, 1.2],
  questionWordsNear: [0, 2],
  recentWordsNear: [0, 2.9],
  passageWordsNear: [0, 3.2],
  speaker: [2.5, 2.5],
  inPeriod: [4.4, 4.4],
  afterPeriod: [2.7, 2.7],
  givesTime: [2.1, 2.1],
  givesAmount: [1.6, 1.3],
  length: [1.9, 2],
  exchangeLength: [-1.9, -2.2],
  fresh: [1.1, 1.1],
} as const;

/** A longer text is no likelier to state the fact. */
const FULL_BYTES = 150;
/** A long exchange matches more by chance. Among those much shorter than this, length makes no difference. */
const SHORT_EXCHANGE_BYTES = 100;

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
    const passage = this.corpus.passageOf(doc);
    return (
      this.#byWords(passage, weights) + this.#byMeaning(passage, weights) + this.#byFacts(passage, weights)
    );
  }

  signalsOf(doc: Doc): Record<string, number> {
    const none = bySignal(() => 0);
    return bySignal((signal) => this.score(doc, { ...none, [signal]: 1 }));
  }

  /** How much of the query it holds, or answers: about 1 for all of it. Comparable between searches. */
  coverage(doc: Doc): number {
    const { corpus, words } = this;
    const passage = corpus.passageOf(doc);
    const previous = passage(-1);
    const answers = this.#remarkHas(previous, Trait.question);
    const own = words.mask(doc);
    const prompted = words.mask(previous) & ~own;
    if (!own) {
      const isReply = answers || (corpus.speaker[doc] === "assistant" && corpus.freshness.get(doc) > 50);
      return isReply ? 0.9 * words.held(prompted) : 0;
    }
    // Each concept counts once, at the nearest place where it is found.
    const nearby = words.maskOf(passage, -2, 2) & ~own & ~prompted;
    return words.held(own) + (answers ? 0.9 : 0.6) * words.held(prompted) + 0.4 * words.held(nearby);
  }

  /** The words of the memory, of its remark and of those around it. */
  #byWords(passage: Passage, weights: Weights): number {
    const { words } = this;
    const doc = passage(0);
    return (
      weights.message * words.share(words.messageMask(doc)) +
      weights.own * words.own(doc) +
      weights.introduces * words.share(words.mask(doc) & ~words.maskOf(passage, -2, -1)) +
      weights.previous * words.own(passage(-1)) +
      weights.answersMatch * words.own(passage(-1)) * this.#remarkHas(passage(-1), Trait.question) +
      weights.secondPrevious * words.own(passage(-2)) +
      weights.exchange * Math.min(1, words.held(words.maskOf(passage, -2, 2))) +
      weights.passage * words.share(words.maskOf(passage, -REACH, REACH)) +
      weights.bestInEpisode * words.bestInEpisode(doc)
    );
  }

  /** How near each of those is in meaning. */
  #byMeaning(passage: Passage, weights: Weights): number {
    const { words, meaning } = this;
    if (!meaning) return 0;
    const doc = passage(0);
    return (
      weights.nearWithoutWords * (words.mask(doc) ? 0 : meaning.of(doc)) +
      weights.remarkNear * meaning.ofRemark(doc) +
      weights.secondPreviousNear * meaning.ofRemark(passage(-2)) +
      weights.nearestInEpisode * meaning.bestInEpisode(doc) +
      weights.wordsNear * meaning.wordsOf(doc) +
      weights.questionWordsNear *
        meaning.wordsIn(passage, -1, -1) *
        this.#remarkHas(passage(-1), Trait.question) +
      weights.recentWordsNear * meaning.wordsIn(passage, -2, 0) +
      weights.passageWordsNear * meaning.wordsIn(passage, -REACH, REACH)
    );
  }

  /** Who spoke and when, whether it holds the kind of answer that is asked for, and whether it states anything. */
  #byFacts(passage: Passage, weights: Weights): number {
    const { corpus, query } = this;
    const doc = passage(0);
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
      weights.exchangeLength * Math.log1p(this.#exchangeBytes(passage) / SHORT_EXCHANGE_BYTES) +
      (weights.fresh * corpus.freshness.get(doc)) / 100
    );
  }

  #exchangeBytes(passage: Passage): number {
    const { remark, remarkBytes } = this.corpus;
    let bytes = 0;
    for (let place = -2; place <= 2; place++) bytes += remarkBytes.get(remark.get(passage(place)));
    return bytes;
  }

  #remarkHas(doc: Doc, trait: number): number {
    return this.corpus.remarkTraits.get(this.corpus.remark.get(doc)) & trait ? 1 : 0;
  }
}
