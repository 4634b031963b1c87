import { analyzeWords } from "./analyze.js";
import { Trait } from "./english.js";
import { languagesOf, stemsOf, stopLanguagesOf, wordsIn } from "./languages.js";
import { isVague, termOf } from "./terms.js";

/** What a text says beyond what is known, in words that carry meaning. */
export interface News {
  readonly fresh: number;
  readonly known: number;
  /** Whether a fresh word is a name or a number, which is how two facts most often differ. */
  readonly hasValue: boolean;
}

/** A longer text repeats no other, and only this much of it is compared with them. */
const COMPARED_LENGTH = 600;
/** A number, or a capital within a sentence. */
const VALUE = /\p{N}|(?<=[\p{L}\p{N}] |\p{Lo})\p{Lu}/uy;
/** Scripts without capitals run on into a name or a number. */
const WORD = /[\p{LC}\p{M}]+|[\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu;
const QUESTIONS = /(?<=^|[.!?。\uff01\uff1f\n])[^.!?。\uff01\uff1f\n]*[?\uff1f]/g;

interface Word {
  /** Its terms, of which any one makes it known. */
  readonly forms: readonly number[];
  /** Scripts without spaces give about three terms for each word. */
  readonly weight: number;
  readonly isValue: boolean;
}

/** A text's words that carry meaning, ready to be compared with other texts. */
export class Wording {
  readonly terms: ReadonlySet<number>;
  readonly #words: Word[] = [];

  constructor(whole: string) {
    const text = whole.slice(0, COMPARED_LENGTH);
    const languages = languagesOf(text);
    for (const { 0: written, index } of text.matchAll(WORD)) {
      const [word = ""] = languages ? wordsIn(written) : [];
      if (languages && stopLanguagesOf(word) & languages) continue;
      const { terms: all, traits } = analyzeWords(written);
      const terms = all.filter((term) => !isVague(term));
      VALUE.lastIndex = index;
      const isValue = VALUE.test(text) && !(traits & Trait.time);
      const stems = terms.length === 1 ? stemsOf(word, languages).map((stem) => termOf(stem)) : [];
      const weight = terms.length === 1 ? 1 : 1 / 3;
      for (const term of terms) this.#words.push({ forms: [term, ...stems], weight, isValue });
    }
    this.terms = new Set(this.#words.flatMap(({ forms }) => forms));
  }

  newsAgainst(...others: readonly Wording[]): News {
    const news = { fresh: 0, known: 0, hasValue: false };
    for (const { forms, weight, isValue } of this.#words) {
      const isKnown = others.some(({ terms }) => forms.some((form) => terms.has(form)));
      news[isKnown ? "known" : "fresh"] += weight;
      news.hasValue ||= isValue && !isKnown;
    }
    return news;
  }
}

/** A text without the questions in it. */
export function statementsIn(text: string): string {
  return text.slice(0, 2 * COMPARED_LENGTH).replace(QUESTIONS, "");
}

/** Whether a reply only passes on what `sources` say, in answer to `prompt`. */
export function isEcho(reply: Wording, prompt: Wording, sources: readonly Wording[]): boolean {
  const { fresh, known, hasValue } = reply.newsAgainst(prompt, ...sources);
  const isBorrowed = reply.newsAgainst(prompt).fresh > fresh;
  return isBorrowed && !hasValue && fresh <= Math.max(2, known / 3);
}

export function isComparable(text: string): boolean {
  return text.length <= COMPARED_LENGTH;
}
