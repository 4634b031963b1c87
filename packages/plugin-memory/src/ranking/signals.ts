import { DAY_MS } from "../text/dates.js";
import { Trait } from "../text/english.js";
import { type Doc, remarkAfter, remarkBefore } from "./corpus.js";
import type { Matches } from "./matches.js";
import type { Meaning } from "./meaning.js";
import type { Query } from "./query.js";

/** A memory as one search sees it. */
export class Candidate {
  score = 0;
  readonly previous: Doc | undefined;
  readonly secondPrevious: Doc | undefined;
  /** The concepts within two remarks of it, and within four. */
  readonly exchange: number;
  readonly passage: number;
  /** 1 if the remark before it is a question. */
  readonly answers: number;

  constructor(
    readonly doc: Doc,
    readonly time: number,
    readonly query: Query,
    readonly words: Matches,
    readonly meaning: Meaning | undefined,
  ) {
    this.previous = remarkBefore(doc);
    this.secondPrevious = remarkBefore(this.previous);
    this.exchange = maskAround(doc, words, 2);
    this.passage = maskAround(doc, words, 4);
    this.answers = words.remarkHas(this.previous, Trait.question);
  }

  /** How much of the query it holds, or answers: about 1 for all of it. Comparable between searches. */
  coverage(): number {
    const { doc, words, query, answers } = this;
    const own = words.mask(doc);
    const prompted = words.mask(this.previous) & ~own;
    if (!own) {
      const isReply = answers || (doc.memory.speaker === "assistant" && doc.freshness > 0.5);
      return isReply ? (0.9 * words.weigh(prompted)) / query.fullWeight : 0;
    }
    // Each concept counts once, at the nearest place where it is found.
    const nearby = words.weigh(this.exchange & ~own & ~prompted);
    return (
      (words.weigh(own) + (answers ? 0.9 : 0.6) * words.weigh(prompted) + 0.4 * nearby) / query.fullWeight
    );
  }
}

interface Signal {
  readonly name: string;
  /** Its weight by words alone, and with a trusted embedder. */
  readonly weights: readonly [number, number];
  read(candidate: Candidate): number;
}

const signal = (name: string, weights: Signal["weights"], read: Signal["read"]): Signal => ({
  name,
  weights,
  read,
});
const has = (doc: Doc, trait: number): number => (doc.traits & trait ? 1 : 0);

/** A score is the weighted sum of these. `bench/memory.mjs --fit` chooses among them and fits the weights. */
export const SIGNALS: readonly Signal[] = [
  // The words of the memory, of its remark and of those around it.
  signal("message", [0.8, 0.3], ({ doc, words }) => words.share(words.messageMask(doc))),
  signal("own", [1.5, 1], ({ doc, words }) => words.own(doc)),
  signal("introduces", [0.6, 0.8], ({ doc, words, previous, secondPrevious }) =>
    words.share(words.mask(doc) & ~words.mask(previous) & ~words.mask(secondPrevious)),
  ),
  signal("previous", [1.1, 1], (c) => c.words.own(c.previous)),
  signal("answersMatch", [1.3, 0.2], (c) => c.answers * c.words.own(c.previous)),
  signal("secondPrevious", [0.9, 0.3], (c) => c.words.own(c.secondPrevious)),
  signal("exchange", [1.8, 1.8], (c) => Math.min(1, c.words.weigh(c.exchange) / c.query.fullWeight)),
  signal("passage", [1.2, 0.8], (c) => c.words.share(c.passage)),
  signal("bestInEpisode", [2.6, 1.3], (c) => c.words.bestInEpisode(c.doc)),
  // How near each of those is in meaning.
  signal("near", [0, 0.16], (c) => c.meaning?.of(c.doc) ?? 0),
  signal("nearWithoutWords", [0, 0.33], (c) => (c.words.mask(c.doc) ? 0 : (c.meaning?.of(c.doc) ?? 0))),
  signal("remarkNear", [0, 0.24], (c) => c.meaning?.ofRemark(c.doc) ?? 0),
  signal("answersNear", [0, 0.2], (c) => c.answers * (c.meaning?.ofRemark(c.previous) ?? 0)),
  signal("secondPreviousNear", [0, 0.15], (c) => c.meaning?.ofRemark(c.secondPrevious) ?? 0),
  signal("nearestInEpisode", [0, 0.43], (c) => c.meaning?.bestInEpisode(c.doc) ?? 0),
  // Who spoke, and when.
  signal("speaker", [2.5, 2.5], speakerMatch),
  signal("inPeriod", [4.5, 4.5], ({ time, query: { period } }) =>
    period && time >= period.from && time < period.to ? 1 : 0,
  ),
  signal("afterPeriod", [3.2, 2.9], ({ time, query: { period } }) =>
    period && time >= period.to ? Math.exp((period.to - time) / (7 * DAY_MS)) : 0,
  ),
  // Whether it holds the kind of answer that is asked for.
  signal("givesTime", [2.1, 2.1], (c) => (c.query.asksWhen ? c.words.remarkHas(c.doc, Trait.time) : 0)),
  signal("givesAmount", [1.4, 1.2], (c) => (c.query.asksAmount ? has(c.doc, Trait.number) : 0)),
  signal("givesName", [1.4, 1.3], (c) => (c.query.asksName ? has(c.doc, Trait.name) : 0)),
  // Whether it is likely to state a fact at all.
  signal("length", [1.1, 1.2], ({ doc }) => Math.log1p(doc.length)),
  signal("fresh", [1.1, 0.9], ({ doc }) => doc.freshness),
  signal("opens", [0.4, 0.5], ({ doc }) => 1 / (1 + doc.position)),
];

function maskAround(doc: Doc, words: Matches, reach: number): number {
  let mask = words.mask(doc);
  let previous: Doc | undefined = doc;
  let next: Doc | undefined = doc;
  for (let step = 0; step < reach; step++) {
    previous = remarkBefore(previous);
    next = remarkAfter(next);
    mask |= words.mask(previous) | words.mask(next);
  }
  return mask;
}

function speakerMatch({ doc: { memory }, query: { speakers } }: Candidate): number {
  // Notes are about the user.
  if (speakers[0] !== (memory.speaker === "note" ? "user" : memory.speaker)) return 0;
  return speakers.length === 1 ? 1 : 0.5;
}
