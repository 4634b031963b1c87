import { analyzeWords } from "../text/analyze.js";
import { clockTime, DAY_MS, findPeriod, type Period } from "../text/dates.js";
import { membersOf } from "../text/kinds.js";
import { languagesOf } from "../text/languages.js";
import { isVague } from "../text/terms.js";
import type { Corpus, Doc } from "./corpus.js";
import { spellingsIn } from "./spellings.js";

/** Only the rarest are read. Each takes one bit of a mask. */
const MAX_CONCEPTS = 22;
/** Of a longer query, only the two ends are read: the request is rarely in the middle of what was pasted. */
const MAX_QUERY_LENGTH = 8_000;
/** In a longer query, a category or a misspelt word is seldom the subject. */
const MAX_TERMS_TO_EXPAND = 12;
/** Keeps rarity meaningful while there are only a few memories. */
const IMAGINED_MEMORIES = 50;
const MANY_POSTINGS = 500;
const VAGUE_WEIGHT = 0.3;
/** Of a member of a category, or a correction of a word. Alone, it is too little to offer a memory unasked. */
const GUESS_WEIGHT = 0.6;
const NAME_WEIGHT = 0.1;

const ASKS_WHEN = /^when\b|\bhow long\b|\b(?:what|which) (?:year|month|day|date)\b/i;
const ASKS_AMOUNT = /\bhow (?:many|much|long|old|often)\b/i;
const ASKS_NAME = /\b(?:where|who|which|names?|called)\b/i;
const ABOUT_ASSISTANT = /\bdid you\b|\byou (?:said|told|gave|wrote|\w+ed)\b/i;
const ASKS_ADVICE = /\b(?:recommend|suggest)/i;
const ABOUT_USER =
  /\b(?:my|our|mine|remember|recall|remind|earlier|last time)\b|(?<!\bhow )\b(?:did|do|am|was|were|have) (?:i|we)\b|\b(?:i|we) (?:said|told|had|\w+[^e]ed)\b|[我私僕]|(?:^|\s)(?:[내제]가?|[나저][는의]|난|우리|저희)\s/i;

/** The same in other languages, where such words as "min" are not English ones. */
const ABOUT_USER_ABROAD =
  /(?<!\p{L})(?:mein\p{L}*|mon|ma|mes|mi[aoe]?s?|miei|tengo|tenho|soy|sou|estoy|estou|vivo|moro|abito|trabajo|trabalho|lavoro|meus?|minhas?|mijn|min|mitt?|mina|benim|у меня|мо[йяеёию]\p{L}?|μου)(?!\p{L})|^(?!wie|comment|hoe|hur|как).*(?<!\p{L})(?:ich|je|j|ik|jag|jeg|eu|yo|io|я)(?!\p{L})/iu;

/** Something that a query asks for: a term, or any member of a category. */
export interface Concept {
  /** Those that hold it: the last `most` for each of its terms. */
  readonly docs: (most: number) => readonly Doc[];
  readonly count: number;
  readonly weight: number;
}

export interface Query {
  readonly concepts: readonly Concept[];
  /** How many of a term's memories are read. */
  readonly depth: number;
  /** The weight that a full match has, counting the terms that no memory holds. */
  readonly fullWeight: number;
  /** Whose words are wanted, likeliest first. */
  readonly speakers: readonly string[];
  readonly period: Period | null;
  /** Whether it is about someone known, their past or their taste, rather than the world in general. */
  readonly isPersonal: boolean;
  readonly asksWhen: boolean;
  readonly asksAmount: boolean;
  readonly asksName: boolean;
  /** Whether it is more than a word or a greeting. */
  readonly hasSubject: boolean;
}

export function endsOf(query: string): string {
  const half = MAX_QUERY_LENGTH / 2;
  return query.length > MAX_QUERY_LENGTH ? `${query.slice(0, half)}\n${query.slice(-half)}` : query;
}

/** Up to two sentences of a longer prompt that ask something or speak of the user: the first and the last. */
export function requestsIn(prompt: string): string[] {
  const sentences = endsOf(prompt)
    .trim()
    .split(/(?<=[.!?:])\s+|(?<=[。\uff01\uff1f\n])/u);
  if (sentences.length < 2) return [];
  const requests = sentences.filter((sentence) => {
    const isQuestion = /[?\uff1f]\s*$/.test(sentence);
    if (!isQuestion && !isAboutUser(sentence) && !ABOUT_ASSISTANT.test(sentence)) return false;
    // Anything shorter only points at the rest, as "Check my text" does.
    return analyzeWords(sentence).terms.length >= (isQuestion ? 2 : 3);
  });
  return requests.length > 2 ? [requests[0] as string, ...requests.slice(-1)] : requests;
}

export function parseQuery(corpus: Corpus, whole: string, now: number): Query {
  const text = endsOf(whole);
  const dated = findPeriod(
    text,
    clockTime(now, corpus.utcOffset),
    clockTime(corpus.newestAt, corpus.utcOffset),
  );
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
    const count = Math.max(...forms.map((form) => corpus.postings.countOf(form)));
    const isGuess = [term, ...stems].every((form) => corpus.postings.countOf(form) === 0);
    const weight = factor * rarity(corpus, count);
    hasSubject ||= isSubject;
    totalWeight += weight;
    terms++;
    concepts.push({ docs: docsWith(corpus, forms), count, weight: isGuess ? GUESS_WEIGHT * weight : weight });
    const members = isShort ? membersOf(term) : [];
    if (members.length > 0) concepts.push(category(corpus, members));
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

  const role = ABOUT_ASSISTANT.test(text) ? ["assistant"] : isAboutUser(text) ? ["user"] : [];
  return {
    concepts: (useful.length > 0 ? useful : concepts)
      .sort((a, b) => b.weight - a.weight)
      .slice(0, MAX_CONCEPTS),
    depth: useful.length > 0 ? corpus.count : MANY_POSTINGS / 5,
    // No one memory answers all of a long prompt. A query of vague words alone matches nothing fully.
    fullWeight: Math.max(totalWeight * Math.min(1, Math.sqrt(6 / terms)), rarity(corpus, 1) / 2),
    speakers: named.size > 0 ? [...named] : role,
    period: dated?.period ?? null,
    isPersonal: named.size + role.length > 0 || ASKS_ADVICE.test(text),
    asksWhen: ASKS_WHEN.test(text),
    asksAmount: ASKS_AMOUNT.test(text),
    hasSubject: hasSubject && (terms > 1 || role.length + named.size > 0),
    asksName: ASKS_NAME.test(text),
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

function isAboutUser(text: string): boolean {
  return ABOUT_USER.test(text) || (languagesOf(text) !== 0 && ABOUT_USER_ABROAD.test(text));
}

function rarity(corpus: Corpus, count: number): number {
  return Math.log((corpus.count + IMAGINED_MEMORIES) / (Math.max(count, 1) + 0.5));
}

/** Such a term tells memories apart too little to be worth reading all its postings. */
function isUbiquitous(corpus: Corpus, count: number): boolean {
  return count > Math.max(MANY_POSTINGS, corpus.count / 10);
}

function docsWith({ postings }: Corpus, terms: readonly number[]): Concept["docs"] {
  return (most) => ([] as Doc[]).concat(...terms.map((term) => postings.docsOf(term, most)));
}

function category(corpus: Corpus, members: readonly number[]): Concept {
  const total = members.reduce((sum, term) => sum + corpus.postings.countOf(term), 0);
  const count = Math.min(corpus.count, total);
  return { docs: docsWith(corpus, members), count, weight: GUESS_WEIGHT * rarity(corpus, count) };
}

function where(corpus: Corpus, matches: (doc: Doc) => boolean, factor: number): Concept {
  const docs: Doc[] = [];
  for (let doc = 1; doc <= corpus.count; doc++) if (matches(doc)) docs.push(doc);
  return { docs: () => docs, count: docs.length, weight: factor * rarity(corpus, docs.length) };
}
