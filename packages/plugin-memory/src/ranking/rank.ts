import { requestsIn } from "../text/intent.js";
import type { Memory } from "../types.js";
import { bestFirst } from "./best.js";
import type { Corpus, Doc } from "./corpus.js";
import { Matches } from "./matches.js";
import { Meaning, type Similarity } from "./meaning.js";
import { parseQuery } from "./query.js";
import { Scorer } from "./signals.js";

/** How many of the best rough matches are scored with their neighbours, by words and again by meaning. */
const SEEDS = 30;
/** How many that the model can see already are read beside them. */
const SEEN = 10;
/**
 * For any memory to be offered unasked, one must reach `first`: this much of the query's words, or this
 * closeness in meaning. The subject is then known to be remembered, and the others need only `further`.
 */
const BARS = {
  general: { first: { coverage: 0.65, closeness: 0.55 }, further: { coverage: 0.39, closeness: 0.5 } },
  personal: { first: { coverage: 0.3, closeness: 0.4 }, further: { coverage: 0.18, closeness: 0.29 } },
  // A paraphrase is often no nearer than chance, but here a guess is worth more than silence.
  fact: { first: { coverage: 0.3, closeness: 0.2 }, further: { coverage: 0.18, closeness: 0.1 } },
};
/** With this much of the query's words, a memory reaches `first` even if the embedder finds it far. */
const WHOLE = 0.9;
/** Below this place in the ranking, a memory is not worth a guess. */
const GUESSES = 10;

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
    for (const [place, seed] of seeds.entries()) corpus.messagesAround(seed, place < SEEDS ? 2 : 0, found);
  }
  const scores = words.totals;
  for (const doc of found) scores[doc] = scorer.score(doc);
  const best = take(bestFirst([...found], scores, corpus.at), limit, isSeen);

  function reaches(bar: "first" | "further", doc: Doc, rank: number): boolean {
    const kind = query.asksFact && rank < GUESSES ? "fact" : query.isPersonal ? "personal" : "general";
    const { coverage, closeness } = BARS[kind][bar];
    // "OK" is very near to an earlier "OK".
    if (meaning && query.hasSubject && meaning.closeness(doc) >= closeness) return true;
    return scorer.coverage(doc) >= (bar === "first" && meaning?.isFar(doc) ? WHOLE : coverage);
  }
  const isRemembered = best.some((doc, rank) => !isSeen(doc) && reaches("first", doc, rank));
  return best.map((doc, rank) => ({
    memory: memoryOf(doc),
    score: scores[doc] as number,
    isRelevant: isRemembered && reaches("further", doc, rank),
    isSeen: isSeen(doc),
    held: words.held(words.messageMask(doc)),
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
