import { DAY_MS } from "../text/dates.js";
import { Trait } from "../text/english.js";
import type { Doc } from "./corpus.js";
import type { Matches } from "./matches.js";
import type { Query } from "./query.js";

interface Signal {
  readonly name: string;
  readonly weight: number;
  read(doc: Doc, matches: Matches, query: Query): number;
}

const signal = (name: string, weight: number, read: Signal["read"]): Signal => ({ name, weight, read });
const has = (doc: Doc | undefined, trait: number): number => (doc && doc.traits & trait ? 1 : 0);

/** A score is the weighted sum of these. `bench/memory.mjs --fit` fits the weights and cross-validates them. */
export const SIGNALS: readonly Signal[] = [
  // The words of the memory and of those around it.
  signal("own", 1.2, (doc, m) => m.own(doc)),
  signal("covered", 1.4, (doc, m, query) => Math.min(1, m.weigh(m.mask(doc)) / query.fullWeight)),
  signal("exchange", 1.4, (doc, m) => m.share(exchangeWeight(doc, m))),
  signal("passage", 1.5, (doc, m) => m.share(m.weigh(maskAround(doc, m, 4)))),
  signal("previous", 0.4, (doc, m) => m.own(doc.previous)),
  signal("answersMatch", 1.3, (doc, m) => m.own(doc.previous) * has(doc.previous, Trait.question)),
  signal("secondPrevious", 0.9, (doc, m) => m.own(doc.previous?.previous)),
  signal("next", 0.3, (doc, m) => m.own(doc.next)),
  signal("secondNext", 0.2, (doc, m) => m.own(doc.next?.next)),
  signal("episode", 0.6, (doc, m) => m.episode(doc)),
  signal("bestInEpisode", 1.5, (doc, m) => m.bestInEpisode(doc)),
  // Who spoke, and when.
  signal("speaker", 2.5, (doc, _, query) => speakerMatch(doc, query)),
  signal("inPeriod", 4.2, (doc, _, query) => inPeriod(doc, query)),
  signal("afterPeriod", 2.3, (doc, _, query) => afterPeriod(doc, query)),
  signal("looksBack", 1, (doc, _, query) => afterPeriod(doc, query) * has(doc, Trait.time)),
  // Whether it holds the kind of answer that is asked for.
  signal("givesTime", 2, (doc, _, query) => (query.asksWhen ? has(doc, Trait.time) : 0)),
  signal("givesAmount", 1.3, (doc, _, query) => (query.asksAmount ? has(doc, Trait.number) : 0)),
  signal("givesName", 1.6, (doc, _, query) => (query.asksName ? has(doc, Trait.name) : 0)),
  // Whether it is likely to state a fact at all.
  signal("fresh", 1, (doc) => doc.freshness),
  signal("novel", 0.3, (doc) => Math.log1p(doc.novelTerms)),
  signal("opens", 0.8, (doc) => 1 / (1 + doc.position)),
  signal("late", 0.9, (doc) => doc.position / Math.max(doc.episode.size, 20)),
  signal("answers", 0.2, (doc) => has(doc.previous, Trait.question)),
  signal("asks", -0.4, (doc) => has(doc, Trait.endsInQuestion)),
  signal("aboutSelf", 0.2, (doc) => has(doc, Trait.self)),
  signal("hasTime", 0.1, (doc) => has(doc, Trait.time)),
  signal("hasName", 0.1, (doc) => has(doc, Trait.name)),
];

/** How much of the query a memory holds, or answers: about 1 for all of it. Comparable between searches. */
export function coverage(doc: Doc, m: Matches, query: Query): number {
  const own = m.mask(doc);
  const isReply =
    has(doc.previous, Trait.question) || (doc.memory.speaker === "assistant" && doc.freshness > 0.5);
  const weight = own ? exchangeWeight(doc, m) : isReply ? 0.9 * m.weigh(m.mask(doc.previous)) : 0;
  return weight / query.fullWeight;
}

/** Each concept counts once, at the nearest place where it is found. */
function exchangeWeight(doc: Doc, m: Matches): number {
  const own = m.mask(doc);
  const prompted = m.mask(doc.previous) & ~own;
  const nearby = maskAround(doc, m, 2) & ~own & ~prompted;
  return (
    m.weigh(own) + (has(doc.previous, Trait.question) ? 0.9 : 0.6) * m.weigh(prompted) + 0.4 * m.weigh(nearby)
  );
}

function maskAround(doc: Doc, m: Matches, reach: number): number {
  let mask = m.mask(doc);
  let { previous, next } = doc;
  for (let step = 0; step < reach; step++) {
    mask |= m.mask(previous) | m.mask(next);
    previous = previous?.previous;
    next = next?.next;
  }
  return mask;
}

function speakerMatch({ memory }: Doc, { speakers }: Query): number {
  // Notes are about the user.
  if (speakers[0] !== (memory.speaker === "note" ? "user" : memory.speaker)) return 0;
  return speakers.length === 1 ? 1 : 0.5;
}

function inPeriod({ memory }: Doc, { period }: Query): number {
  return period && memory.at >= period.from && memory.at < period.to ? 1 : 0;
}

function afterPeriod({ memory }: Doc, { period }: Query): number {
  return period && memory.at >= period.to ? Math.exp((period.to - memory.at) / (7 * DAY_MS)) : 0;
}
