import type { Memory } from "../types.js";
import { bestFirst } from "./best.js";
import type { Corpus, Doc } from "./corpus.js";
import { Matches } from "./matches.js";
import { Meaning, type Similarity } from "./meaning.js";
import { parseQuery, requestsIn } from "./query.js";
import { Scorer } from "./signals.js";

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
  /** What "yesterday" is counted from. */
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

export function hasUnseen(corpus: Corpus, { isSeen }: Pick<RankOptions, "isSeen">): boolean {
  for (const memory of corpus.memories()) if (!isSeen?.(memory)) return true;
  return false;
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
  const merged = new Map<string, Hit>();
  for (const hit of [...asked, ...others].sort((a, b) => b.score - a.score)) {
    const first = merged.get(hit.memory.id) ?? hit;
    merged.set(hit.memory.id, first.isRelevant || !hit.isRelevant ? first : { ...first, isRelevant: true });
  }
  return take(merged.values(), options.limit, (hit) => hit.isSeen);
}

function rankAsOne(corpus: Corpus, text: string, options: RankOptions): Hit[] {
  const { limit, now, explain } = options;
  const query = parseQuery(corpus, text, now);
  const words = new Matches(corpus, query);
  const similarity = options.similarities?.get(text);
  const meaning = similarity?.trust ? new Meaning(similarity, words, corpus) : undefined;
  const scorer = new Scorer(corpus, query, words, meaning);
  const memoryOf = once((doc) => corpus.memoryOf(doc) as Memory);
  const isSeen = once((doc) => options.isSeen?.(memoryOf(doc)) ?? false);

  // A memory may have been removed since it was compared.
  const nearest = (meaning && similarity?.nearest.filter((doc) => corpus.episode.get(doc))) ?? [];
  const found = new Set<Doc>();
  for (const likeliest of [words.likeliest(), nearest]) {
    const seeds = take(likeliest, Math.max(SEEDS, limit), isSeen);
    for (const seed of seeds) found.add(seed);
    for (const seed of seeds.slice(0, SEEDS)) corpus.addPassage(seed, found);
  }
  const docs = [...found].reverse();
  const scores = docs.map((doc) => scorer.score(doc));
  const places = bestFirst(
    [...docs.keys()],
    scores,
    docs.map((doc) => corpus.at[doc] as number),
  );

  const needed = query.isPersonal ? PERSONAL : GENERAL;
  const best = take(places, limit, (place) => isSeen(docs[place] as Doc)).map((place) => {
    const doc = docs[place] as Doc;
    return {
      doc,
      score: scores[place] as number,
      coverage: scorer.coverage(doc) / needed.coverage,
      // "OK" is very near to an earlier "OK".
      closeness: meaning && query.hasSubject ? meaning.closeness(doc) / needed.closeness : 0,
    };
  });
  const isRemembered = best.some(
    ({ doc, coverage, closeness }) => (coverage >= 1 || closeness >= 1) && !isSeen(doc),
  );
  return best.map(({ doc, score, coverage, closeness }) => ({
    memory: memoryOf(doc),
    score,
    isRelevant: isRemembered && (coverage >= FOLLOWER.coverage || closeness >= FOLLOWER.closeness),
    isSeen: isSeen(doc),
    held: words.held(doc),
    signals: explain ? scorer.signalsOf(doc) : undefined,
  }));
}

function once<Value>(read: (doc: Doc) => Value): (doc: Doc) => Value {
  const known = new Map<Doc, Value>();
  return (doc) => {
    if (!known.has(doc)) known.set(doc, read(doc));
    return known.get(doc) as Value;
  };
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
