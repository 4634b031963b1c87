import type { Memory } from "../types.js";
import { analyzeWords, languagesIn } from "./analyze.js";
import { Trait } from "./english.js";
import { stemsOf, stopLanguagesOf, wordsIn } from "./languages.js";
import { isVague, memoize } from "./terms.js";

/** A longer text repeats no other, and only this much of it is compared with them. */
const COMPARED_LENGTH = 600;
/** Scripts without capitals run on into a name or a number. */
const WORD = /[\p{LC}\p{M}]+|[\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu;
/** A number, or a word with a capital within a sentence. Values are how two facts most often differ. */
const VALUE = /\p{N}+|(?<=[\p{L}\p{N}] |\p{Lo})\p{Lu}[\p{LC}\p{M}]*/gu;
const QUESTIONS = /(?<=^|[.!?。\uff01\uff1f\n])[^.!?。\uff01\uff1f\n]*[?\uff1f]/g;

/** A word that carries meaning, or a part of one. */
interface Word {
  /** Its terms, of which any one makes it known. */
  readonly forms: readonly number[];
  /** Scripts without spaces give about three terms for each word. */
  readonly weight: number;
  readonly isTime: boolean;
}

/** The terms that one or more texts hold. */
type Terms = Pick<ReadonlySet<number>, "has">;

/** A text's words that carry meaning, ready to be compared with other texts. */
export class Wording {
  /** About how many words it has. */
  size = 0;
  readonly #words: readonly Word[];
  readonly #values: readonly Word[];
  readonly #terms = new Set<number>();

  constructor(whole: string) {
    const text = whole.slice(0, COMPARED_LENGTH);
    const languages = languagesIn(text);
    this.#words = readWords(text, WORD, languages);
    this.#values = readWords(text, VALUE, languages).filter(({ isTime }) => !isTime);
    for (const { forms, weight } of this.#words) {
      this.size += weight;
      for (const form of forms) this.#terms.add(form);
    }
  }

  has(term: number): boolean {
    return this.#terms.has(term);
  }

  /** How many of its words are not known. It stops counting past `most`. */
  freshAgainst(known: Terms, most: number): number {
    let fresh = 0;
    for (const word of this.#words) {
      if (!isKnown(word, known)) fresh += word.weight;
      if (fresh > most) break;
    }
    return fresh;
  }

  hasValueBeyond(known: Terms): boolean {
    return this.#values.some((word) => !isKnown(word, known));
  }

  /** Whether it only passes on what `sources` say, in answer to `prompt`. */
  echoes(prompt: Terms, sources: Terms): boolean {
    const known = { has: (term: number) => prompt.has(term) || sources.has(term) };
    if (this.hasValueBeyond(known)) return false;
    const most = Math.max(2, this.size / 4);
    const fresh = this.freshAgainst(known, most);
    return fresh <= most && this.freshAgainst(prompt, fresh) > fresh;
  }
}

function readWords(text: string, pattern: RegExp, languages: number): Word[] {
  const words: Word[] = [];
  for (const written of text.match(pattern) ?? []) words.push(...readWord(written, languages));
  return words;
}

function isKnown({ forms }: Word, known: Terms): boolean {
  for (const form of forms) if (known.has(form)) return true;
  return false;
}

const readWord = memoize((written, languages): readonly Word[] => {
  const [word = ""] = languages ? wordsIn(written) : [];
  const { terms: all, traits } = analyzeWords(written);
  const terms = languages && stopLanguagesOf(word) & languages ? [] : all.filter((term) => !isVague(term));
  const [stems, weight] = terms.length === 1 ? [stemsOf(word, languages), 1] : [[], 1 / 3];
  return terms.map((term) => ({ forms: [term, ...stems], weight, isTime: (traits & Trait.time) !== 0 }));
});

/** A text without the questions in it. */
export function statementsIn(text: string): string {
  const start = text.slice(0, 2 * COMPARED_LENGTH);
  return /[?\uff1f]/.test(start) ? start.replace(QUESTIONS, "") : start;
}

export function isComparable(text: string): boolean {
  return text.length <= COMPARED_LENGTH;
}

const MAX_WORDINGS = 1_000;
/** Related prompts find the same memories. An id is a digest of its text, and a wording holds only hashes. */
const recent = new Map<string, Wording>();

/** The wording of what a memory states. */
export function wordingOf(memory: Memory): Wording {
  const known = recent.get(memory.id);
  if (known) return known;
  if (recent.size >= MAX_WORDINGS) recent.clear();
  const wording = new Wording(statementsIn(memory.text));
  recent.set(memory.id, wording);
  return wording;
}
