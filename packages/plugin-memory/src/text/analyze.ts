import { stem } from "porter2";
import {
  IRREGULAR_VERBS,
  ONLY_ENGLISH,
  STOP_WORDS,
  Trait,
  VAGUE_WORDS,
  VARIANTS,
  WORD_TRAITS,
} from "./english.js";
import { languagesOf, stemsOf, stopLanguagesOf, wordsIn } from "./languages.js";
import { normalize, reduceForeign, UNSPACED_RUN, unspacedTerms } from "./scripts.js";
import { HASH_SEED, hashStep, termOf } from "./terms.js";

/** A text as the index sees it. */
export interface Analysis {
  /** In the order of the text, without stop words. */
  readonly terms: readonly number[];
  /** `Trait` flags, and from `LANGUAGE_SHIFT` up, the languages that it may be in. */
  readonly traits: number;
}

/** Analyses are stored. Raise this with any change after which a query would miss what they hold. */
export const ANALYSIS_VERSION = 1;

export const LANGUAGE_SHIFT = 8;

/** Letters of other languages, but not curly quotes, dashes or emoji. */
const BEYOND_ENGLISH = /[\u00c0-\u06ff]/;
const NO_TERM = -1;
const VAGUE_STEMS = new Set(VAGUE_WORDS.map(stem));

/** A text in another language gains that language's stems, so a wrong guess of it hides no word. */
export function analyze(text: string): Analysis {
  const analysis = analyzeWords(text);
  const languages = languagesIn(text, analysis);
  if (languages === 0) return analysis;
  const own = new Set(analysis.terms);
  const terms = [...analysis.terms];
  for (const word of wordsIn(text)) {
    if (stopLanguagesOf(word) & languages) continue;
    for (const term of stemsOf(word, languages)) if (!own.has(term)) terms.push(term);
  }
  return { terms, traits: analysis.traits | (languages << LANGUAGE_SHIFT) };
}

/** As `languagesOf`, but quick for plain English. */
export function languagesIn(text: string, { traits }: Analysis = analyzeWords(text)): number {
  return traits & Trait.english && !BEYOND_ENGLISH.test(text) ? 0 : languagesOf(text);
}

/** One term for each word that is no English stop word, whatever the language. */
export function analyzeWords(text: string): Analysis {
  const terms: number[] = [];
  if (!/[^\0-\x7f]/.test(text)) return { terms, traits: scanWords(text, terms) };
  const spaced = normalize(text).replace(UNSPACED_RUN, (run) => {
    for (const [gram, vague] of unspacedTerms(run)) terms.push(termOf(gram, vague));
    return " ";
  });
  return { terms, traits: scanWords(spaced, terms) };
}

/** The slots of `recentWords`: a word's hash, its term and its traits. */
const SLOT = 3;
/** Spares the stemmer, and even the making of a string, for a word that was seen lately. */
const recentWords = new Int32Array(SLOT << 16);

function scanWords(text: string, terms: number[]): number {
  let traits = 0;
  let start = 0;
  let hash = HASH_SEED;
  for (let i = 0; i <= text.length; i++) {
    const code = i < text.length ? text.charCodeAt(i) : 32;
    // `normalize` left nothing but letters, marks and digits beyond ASCII.
    if (code > 127 || ((code | 32) >= 97 && (code | 32) <= 122) || (code >= 48 && code <= 57)) {
      hash = hashStep(hash, code > 127 ? code : code | 32);
      continue;
    }
    if (i > start) {
      const slot = (hash >>> 16) * SLOT;
      if (recentWords[slot] !== hash) recentWords.set([hash, ...readWord(text.slice(start, i))], slot);
      const term = recentWords[slot + 1] as number;
      traits |= recentWords[slot + 2] as number;
      if (term !== NO_TERM) terms.push(term);
      hash = HASH_SEED;
    }
    start = i + 1;
    if (code === 63) traits |= Trait.question;
  }
  return traits;
}

function readWord(written: string): [term: number, traits: number] {
  const word = written.toLowerCase();
  let traits = WORD_TRAITS.get(word) ?? 0;
  if (ONLY_ENGLISH.has(word)) traits |= Trait.english;
  if (STOP_WORDS.has(word)) return [NO_TERM, traits];
  if (/^\d/.test(word)) traits |= Trait.number;
  if (/[^a-z]/.test(word)) return [termOf(reduceForeign(word)), traits];
  const root = rootOf(word);
  return [termOf(root, VAGUE_STEMS.has(root)), traits];
}

/** A lower-case word's English stem. */
export function rootOf(word: string): string {
  return stem(IRREGULAR_VERBS.get(word) ?? VARIANTS.get(word) ?? word);
}
