import type { Memory } from "../types.js";
import { type Corpus, type Doc, passageAround } from "./corpus.js";
import { Matches } from "./matches.js";
import { Meaning, type Similarity } from "./meaning.js";
import { parseQuery, requestsIn } from "./query.js";
import { Candidate, SIGNALS } from "./signals.js";

/** How many of the best rough matches are scored with their neighbours, by words and again by meaning. */
const SEEDS = 30;
/** How many that the model can see already are read beside them. */
const SEEN = 10;
/**
 * What the best memory needs for any to be offered unasked: this much of the query's words, or this
 * closeness in meaning. A question about the user's past needs less.
 */
const PERSONAL = { coverage: 0.3, closeness: 0.32 };
const GENERAL = { coverage: 0.65, closeness: 0.55 };
/** Once the subject is known to be remembered, other memories need only this part of that. */
const FOLLOWER = { coverage: 0.6, closeness: 0.9 };

export interface Hit {
  readonly memory: Memory;
  readonly score: number;
  /** Whether it is worth offering unasked. */
  readonly isRelevant: boolean;
  /** Whether the model can see it already. */
  readonly isSeen: boolean;
  /** The share of the query that its own words hold. */
  readonly held: number;
  readonly signals?: Record<string, number>;
}

export interface RankOptions {
  readonly limit: number;
  /** What "yesterday" and a date with no year are counted from. */
  readonly now: number;
  /** Whether the model can see a memory already. A few of those are given, and do not count in the limit. */
  readonly isSeen?: (memory: Memory) => boolean;
  /** For each of `partsOf(text)`. */
  readonly similarities?: ReadonlyMap<string, Similarity>;
  readonly explain?: boolean;
}

/** What is searched for: the requests in a prompt, so that a long one does not drown them, and then all of it. */
export function partsOf(text: string): string[] {
  return [...requestsIn(text), text];
}

/** The best matches, best first; of equals, the newest. */
export function rank(corpus: Corpus, text: string, options: RankOptions): Hit[] {
  if (corpus.size === 0) return [];
  const requests = requestsIn(text);
  const rankings = requests.map((request) => rankAsOne(corpus, request, options));
  const asked = rankings.flat().filter((hit) => hit.isRelevant);
  if (asked.length === 0) return rankAsOne(corpus, text, options);
  // The whole would only repeat a request that is most of it.
  const main = rankings.find((_, i) => (requests[i] as string).length > (2 / 3) * text.length);
  const whole = main ?? rankAsOne(corpus, text, options);
  const others = whole.map((hit) => (hit.isRelevant ? hit : { ...hit, score: hit.score / 2 }));
  const merged = new Map<Memory, Hit>();
  for (const hit of [...asked, ...others].sort((a, b) => b.score - a.score)) {
    const first = merged.get(hit.memory) ?? hit;
    merged.set(hit.memory, first.isRelevant || !hit.isRelevant ? first : { ...first, isRelevant: true });
  }
  return take(merged.values(), options.limit, (hit) => hit.isSeen);
}

function rankAsOne(corpus: Corpus, text: string, options: RankOptions): Hit[] {
  const { limit, now, isSeen = () => false, explain } = options;
  const query = parseQuery(corpus, text, now);
  const words = new Matches(corpus, query);
  const docsOf = (numbers: Iterable<number>): Doc[] =>
    take(liveDocs(corpus, numbers), Math.max(SEEDS, limit), ({ memory }) => isSeen(memory));
  const matched = docsOf(words.likeliest());
  const similarity = options.similarities?.get(text);
  const meaning = similarity && new Meaning(similarity, words, corpus, matched.slice(0, SEEDS));
  const trust = meaning?.trust ?? 0;
  const near = similarity && trust > 0 ? docsOf(similarity.nearest) : [];

  const docs = new Set([...matched, ...near]);
  for (const seeds of [matched, near]) {
    for (const seed of seeds.slice(0, SEEDS)) for (const doc of passageAround(seed)) docs.add(doc);
  }
  const candidates = Array.from(
    docs,
    (doc) => new Candidate(doc, corpus.timeOf[doc.number] as number, query, words, meaning),
  );
  for (const { weights, read } of SIGNALS) {
    const weight = weights[0] + trust * (weights[1] - weights[0]);
    if (weight !== 0) for (const candidate of candidates) candidate.score += weight * read(candidate);
  }
  candidates.sort((a, b) => b.score - a.score || b.doc.memory.at - a.doc.memory.at);

  const needed = query.isPersonal ? PERSONAL : GENERAL;
  const best = take(candidates, limit, ({ doc }) => isSeen(doc.memory)).map((candidate) => ({
    candidate,
    coverage: candidate.coverage() / needed.coverage,
    // "OK" is very near to an earlier "OK".
    closeness: meaning && query.hasSubject ? meaning.closeness(candidate.doc) / needed.closeness : 0,
  }));
  const isRemembered = best.some(
    ({ candidate, coverage, closeness }) =>
      (coverage >= 1 || closeness >= 1) && !isSeen(candidate.doc.memory),
  );
  return best.map(({ candidate, coverage, closeness }) => ({
    memory: candidate.doc.memory,
    score: candidate.score,
    isRelevant: isRemembered && (coverage >= FOLLOWER.coverage || closeness >= FOLLOWER.closeness),
    isSeen: isSeen(candidate.doc.memory),
    held: words.held(candidate.doc),
    signals: explain
      ? Object.fromEntries(SIGNALS.map(({ name, read }) => [name, read(candidate)]))
      : undefined,
  }));
}

function* liveDocs({ docs }: Corpus, numbers: Iterable<number>): Generator<Doc> {
  for (const number of numbers) if (docs[number]) yield docs[number];
}

/** The first `limit` items that the model cannot see, with the first few among them that it can. */
function take<Item>(items: Iterable<Item>, limit: number, isSeen: (item: Item) => boolean): Item[] {
  const taken: Item[] = [];
  let [seen, unseen] = [0, 0];
  for (const item of items) {
    if (isSeen(item) ? seen++ < SEEN : ++unseen) taken.push(item);
    if (unseen === limit) break;
  }
  return taken;
}
