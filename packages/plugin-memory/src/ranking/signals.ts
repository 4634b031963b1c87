import { DAY_MS } from "../text/dates.js";
import { Trait } from "../text/english.js";
import { remarkAfter as after, remarkBefore as before, type Doc } from "./corpus.js";
import type { Matches } from "./matches.js";
import type { Query } from "./query.js";

interface Signal {
  readonly name: string;
  readonly weight: number;
  read(doc: Doc, matches: Matches, query: Query): number;
}

const signal = (name: string, weight: number, read: Signal["read"]): Signal => ({ name, weight, read });
const has = (doc: Doc, trait: number): number => (doc.traits & trait ? 1 : 0);

/** A score is the weighted sum of these. `bench/memory.mjs --fit` chooses among them and fits the weights. */
export const SIGNALS: readonly Signal[] = [
  // The words of the memory, of its remark and of those around it.
  signal("message", 0.7, (doc, m) => m.share(m.weigh(m.messageMask(doc)))),
  signal("own", 1.4, (doc, m) => m.own(doc)),
  signal("covered", 0.4, (doc, m, query) => Math.min(1, m.weigh(m.mask(doc)) / query.fullWeight)),
  signal("introduces", 0.6, (doc, m) =>
    m.share(m.weigh(m.mask(doc) & ~m.mask(before(doc)) & ~m.mask(before(before(doc))))),
  ),
  signal("takenUp", 0.4, (doc, m) => m.share(m.weigh(m.mask(doc) & m.mask(after(doc))))),
  signal("previous", 1.2, (doc, m) => m.own(before(doc))),
  signal("answersMatch", 1, (doc, m) => m.own(before(doc)) * m.remarkHas(before(doc), Trait.question)),
  signal("secondPrevious", 1, (doc, m) => m.own(before(before(doc)))),
  signal("exchange", 1.6, (doc, m, query) => Math.min(1, m.weigh(maskAround(doc, m, 2)) / query.fullWeight)),
  signal("passage", 1.2, (doc, m) => m.share(m.weigh(maskAround(doc, m, 4)))),
  signal("bestInEpisode", 2.2, (doc, m) => m.bestInEpisode(doc)),
  signal("sharesNames", 1.8, (doc, m) => m.namesShared(doc)),
  // Who spoke, and when.
  signal("speaker", 2, (doc, _, query) => speakerMatch(doc, query)),
  signal("otherSelf", -0.6, (doc, _, query) =>
    query.speakers.length > 0 && !speakerMatch(doc, query) ? has(doc, Trait.self) : 0,
  ),
  signal("inPeriod", 4.3, (doc, _, query) => inPeriod(doc, query)),
  signal("afterPeriod", 2.9, (doc, _, query) => afterPeriod(doc, query)),
  // Whether it holds the kind of answer that is asked for.
  signal("givesTime", 2.1, (doc, m, query) => (query.asksWhen ? m.remarkHas(doc, Trait.time) : 0)),
  signal("givesAmount", 1.3, (doc, _, query) => (query.asksAmount ? has(doc, Trait.number) : 0)),
  signal("givesName", 1.2, (doc, _, query) => (query.asksName ? has(doc, Trait.name) : 0)),
  // Whether it is likely to state a fact at all.
  signal("length", 0.7, (doc) => Math.log1p(doc.length)),
  signal("fresh", 0.7, (doc) => doc.freshness),
  signal("novel", 0.3, (doc) => Math.log1p(doc.novelTerms)),
  signal("opens", 0.5, (doc) => 1 / (1 + doc.position)),
  signal("answers", 0.2, (doc, m) => m.remarkHas(before(doc), Trait.question)),
  signal("asks", -0.2, (doc) => has(doc, Trait.endsInQuestion)),
  signal("aboutSelf", 0.4, (doc) => has(doc, Trait.self)),
  signal("hasName", 0.1, (doc) => has(doc, Trait.name)),
];

/** How much of the query a memory holds, or answers: about 1 for all of it. Comparable between searches. */
export function coverage(doc: Doc, m: Matches, query: Query): number {
  const own = m.mask(doc);
  const isAnswer = m.remarkHas(before(doc), Trait.question);
  const prompted = m.mask(before(doc)) & ~own;
  if (!own) {
    const isReply = isAnswer || (doc.memory.speaker === "assistant" && doc.freshness > 0.5);
    return isReply ? (0.9 * m.weigh(prompted)) / query.fullWeight : 0;
  }
  // Each concept counts once, at the nearest place where it is found.
  const nearby = maskAround(doc, m, 2) & ~own & ~prompted;
  return (
    (m.weigh(own) + (isAnswer ? 0.9 : 0.6) * m.weigh(prompted) + 0.4 * m.weigh(nearby)) / query.fullWeight
  );
}

function maskAround(doc: Doc, m: Matches, reach: number): number {
  let mask = m.mask(doc);
  let [previous, next] = [before(doc), after(doc)];
  for (let step = 0; step < reach; step++) {
    mask |= m.mask(previous) | m.mask(next);
    previous = before(previous);
    next = after(next);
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
