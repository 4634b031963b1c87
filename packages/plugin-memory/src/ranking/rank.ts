import type { Memory } from "../types.js";
import { type Corpus, type Doc, passageAround } from "./corpus.js";
import { Matches } from "./matches.js";
import { parseQuery, requestsIn } from "./query.js";
import { coverage, SIGNALS } from "./signals.js";

/** How many of the best rough matches are scored in full, each with its neighbours. */
const SEEDS = 40;
/** The names in this many of them are followed, to this many other memories. */
const LEADS = 5;
const LINKS = 10;
/** How much of a query its best memory must cover. A question about the user's past needs less. */
const PERSONAL_COVERAGE = 0.3;
const GENERAL_COVERAGE = 0.65;
/** Once the subject is known to be remembered, other memories need only this part of that. */
const FOLLOWER_SHARE = 0.6;

export interface Hit {
  readonly memory: Memory;
  readonly score: number;
  /** Whether it is worth offering unasked. */
  readonly isRelevant: boolean;
  /** The share of the query that its own words hold. */
  readonly held: number;
  readonly signals?: Record<string, number>;
}

export interface RankOptions {
  readonly limit: number;
  /** What "yesterday" and a date with no year are counted from. */
  readonly now: number;
  /** Leaves documents out of the results. They still speak for their neighbours. */
  readonly isHidden?: (number: number) => boolean;
  readonly explain?: boolean;
}

/** The best matches, best first; of equals, the newest. A long prompt does not drown the requests in it. */
export function rank(corpus: Corpus, text: string, options: RankOptions): Hit[] {
  const asked = requestsIn(text).flatMap((request) =>
    rankAsOne(corpus, request, options).filter((hit) => hit.isRelevant),
  );
  const whole = rankAsOne(corpus, text, options);
  if (asked.length === 0) return whole;
  const others = whole.map((hit) => (hit.isRelevant ? hit : { ...hit, score: hit.score / 2 }));
  const merged = new Map<Memory, Hit>();
  for (const hit of [...asked, ...others].sort((a, b) => b.score - a.score)) {
    const first = merged.get(hit.memory) ?? hit;
    merged.set(hit.memory, { ...first, isRelevant: first.isRelevant || hit.isRelevant });
  }
  return [...merged.values()].slice(0, options.limit);
}

function rankAsOne(corpus: Corpus, text: string, { limit, now, isHidden, explain }: RankOptions): Hit[] {
  if (corpus.size === 0) return [];
  const query = parseQuery(corpus, text, now);
  const matches = new Matches(corpus, query);

  const candidates = new Set<Doc>();
  const docsOf = (numbers: number[]): Doc[] => numbers.flatMap((number) => corpus.docs[number] ?? []);
  const seeds = docsOf(matches.likeliest(corpus, query, Math.max(SEEDS, limit), isHidden));
  const linked = docsOf(matches.followNames(seeds.slice(0, LEADS), LINKS));
  for (const doc of [...seeds.flatMap(passageAround), ...linked]) {
    if (!candidates.has(doc) && !isHidden?.(doc.number)) candidates.add(doc);
  }

  const best = [...candidates]
    .map((doc) => {
      let score = 0;
      for (const { weight, read } of SIGNALS) score += weight * read(doc, matches, query);
      return { doc, score };
    })
    .sort((a, b) => b.score - a.score || b.doc.memory.at - a.doc.memory.at)
    .slice(0, limit)
    .map((hit) => ({ ...hit, covered: coverage(hit.doc, matches, query) }));

  const needed = query.isPersonal ? PERSONAL_COVERAGE : GENERAL_COVERAGE;
  const isRemembered = best.some(({ covered }) => covered >= needed);
  return best.map(({ doc, score, covered }) => ({
    memory: doc.memory,
    score,
    isRelevant: isRemembered && covered >= needed * FOLLOWER_SHARE,
    held: matches.weigh(matches.messageMask(doc)) / query.fullWeight,
    signals: explain
      ? Object.fromEntries(SIGNALS.map(({ name, read }) => [name, read(doc, matches, query)]))
      : undefined,
  }));
}
