import { analyzeWords } from "../text/analyze.js";
import { clockTime, DAY_MS, findPeriod, type Period } from "../text/dates.js";
import { endsOf, type Intent, intentOf } from "../text/intent.js";
import { membersOf } from "../text/kinds.js";
import { isVague } from "../text/terms.js";
import type { Corpus, Doc } from "./corpus.js";
import { spellingsIn, withMonthsCorrected } from "./spellings.js";

/** Only the rarest are read. Each takes one bit of a mask. */
const MAX_CONCEPTS = 22;
/** In a longer query, a category or a misspelt word is seldom the subject. */
const MAX_TERMS_TO_EXPAND = 12;
/** Keeps rarity meaningful while there are only a few memories. */
const IMAGINED_MEMORIES = 50;
const MANY_POSTINGS = 500;
const VAGUE_WEIGHT = 0.3;
/** Of a member of a category, or a correction of a word. Alone, it is too little to offer a memory unasked. */
const GUESS_WEIGHT = 0.6;
const NAME_WEIGHT = 0.1;

/** Something that a query asks for: a term, or any member of a category. */
export interface Concept {
  /** The documents of each term that stands for it, in order. */
  readonly lists: readonly Int32Array[];
  readonly count: number;
  readonly weight: number;
}

export interface Query {
  readonly intent: Intent;
  readonly concepts: readonly Concept[];
  /** The weight that a full match has, counting the terms that no memory holds. */
  readonly fullWeight: number;
  /** Whose words are wanted, likeliest first. */
  readonly speakers: readonly string[];
  readonly period: Period | null;
  /** Whether it is about someone known, their past or their taste, rather than the world in general. */
  readonly isPersonal: boolean;
  /** Whether it plainly asks for a fact about someone known, which only memory can give. */
  readonly asksFact: boolean;
  /** Whether it is more than a word or a greeting. */
  readonly hasSubject: boolean;
}

export function parseQuery(corpus: Corpus, whole: string, now: number): Query {
  const text = withMonthsCorrected(corpus, endsOf(whole));
  const [today, newest] = [clockTime(now, corpus.utcOffset), clockTime(corpus.newestAt, corpus.utcOffset)];
  const dated = findPeriod(text, today, newest);
  const written = [...new Set(analyzeWords(text).terms)];
  const isShort = written.length <= MAX_TERMS_TO_EXPAND;
  const spellings = spellingsIn(corpus, text, isShort);
  // A date says when a memory is from, but a memory may also mention it.
  const subject = new Set(dated ? analyzeWords(dated.rest).terms : written);
  const named = new Set<string>();
  let terms = 0;
  const concepts: Concept[] = [];
  let totalWeight = 0;
  let hasSubject = false;
  for (const term of written) {
    const { stems = [], slips = [], isGrammar = "no" } = spellings.get(term) ?? {};
    if (isGrammar === "yes") continue;
    const forms = [...new Set([term, ...stems, ...slips])];
    const speakers = forms.map((form) => corpus.names.get(form)).find(Boolean);
    for (const speaker of speakers ?? []) named.add(speaker);
    const isSubject = !speakers && !isVague(term) && isGrammar === "no" && subject.has(term);
    const factor = speakers ? NAME_WEIGHT : isSubject ? 1 : VAGUE_WEIGHT;
    const lists = listsOf(corpus, forms);
    const count = Math.max(0, ...lists.map(({ length }) => length));
    const isGuess = listsOf(corpus, [term, ...stems]).length === 0;
    const weight = factor * rarity(corpus, count);
    hasSubject ||= isSubject;
    totalWeight += weight;
    terms++;
    concepts.push({ lists, count, weight: isGuess ? GUESS_WEIGHT * weight : weight });
    const members = isShort ? membersOf(term) : [];
    if (members.length > 0) concepts.push(weigh(corpus, listsOf(corpus, members), GUESS_WEIGHT));
  }
  const useful = concepts.filter(({ count }) => count > 0 && !isUbiquitous(corpus, count));
  for (const speaker of hasSubject ? [] : named)
    useful.push(where(corpus, (doc) => corpus.speaker[doc] === speaker, 1));
  if (dated) {
    const { from, to } = dated.period;
    // With the days after it, when people tell of what happened.
    const isDuring = (doc: Doc): boolean =>
      corpus.timeOf(doc) >= from && corpus.timeOf(doc) < to + 3 * DAY_MS;
    useful.push(where(corpus, isDuring, VAGUE_WEIGHT));
  }

  const intent = intentOf(text);
  const speakers = named.size === 0 && intent.role ? [intent.role] : [...named];
  const asksAboutNamed = intent.isQuestion && written.some((term) => corpus.names.has(term));
  return {
    intent,
    concepts: (useful.length > 0 ? useful : concepts.map(latestOf))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, MAX_CONCEPTS),
    // No one memory answers all of a long prompt. A query of vague words alone matches nothing fully.
    fullWeight: Math.max(totalWeight * Math.min(1, Math.sqrt(6 / terms)), rarity(corpus, 1) / 2),
    speakers,
    period: dated?.period ?? null,
    isPersonal: speakers.length > 0 || intent.asksAdvice,
    asksFact: isShort && (intent.asksOwnFact || asksAboutNamed),
    hasSubject: hasSubject && (terms > 1 || speakers.length > 0),
  };
}

/** A speaker says "I" and "my", and to an embedder their name would mostly find those who greet them. */
export function inFirstPerson({ names }: Corpus, query: string): string {
  if (names.size === 0) return query;
  return endsOf(query).replace(/(\p{L}+)(['’]s\b)?/gu, (word, name, isPossessive) => {
    if (!names.has(analyzeWords(name).terms[0] as number)) return word;
    return isPossessive ? "my" : "I";
  });
}

export function rarity(corpus: Corpus, count: number): number {
  return Math.log((corpus.count + IMAGINED_MEMORIES) / (Math.max(count, 1) + 0.5));
}

/** Such a term tells memories apart too little to be worth reading all its postings. */
function isUbiquitous(corpus: Corpus, count: number): boolean {
  return count > Math.max(MANY_POSTINGS, corpus.count / 10);
}

function latestOf(concept: Concept): Concept {
  return { ...concept, lists: concept.lists.map((list) => list.subarray(-MANY_POSTINGS / 5)) };
}

function listsOf({ postings }: Corpus, terms: readonly number[]): Int32Array[] {
  return terms.filter((term) => postings.countOf(term) > 0).map((term) => postings.docsOf(term));
}

function weigh(corpus: Corpus, lists: readonly Int32Array[], factor: number): Concept {
  const total = lists.reduce((sum, list) => sum + list.length, 0);
  const count = Math.min(corpus.count, total);
  return { lists, count, weight: factor * rarity(corpus, count) };
}

function where(corpus: Corpus, matches: (doc: Doc) => boolean, factor: number): Concept {
  const docs: Doc[] = [];
  for (let doc = 1; doc <= corpus.count; doc++) if (matches(doc)) docs.push(doc);
  return weigh(corpus, [Int32Array.from(docs)], factor);
}
