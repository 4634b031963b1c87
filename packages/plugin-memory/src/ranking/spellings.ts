import { analyzeWords, rootOf } from "../text/analyze.js";
import { MONTHS, Trait } from "../text/english.js";
import { languagesOf, stemsOf, stopLanguagesOf, wordsIn } from "../text/languages.js";
import { normalize } from "../text/scripts.js";
import { isVague, termOf } from "../text/terms.js";
import { visitSlips } from "../text/typos.js";
import type { Corpus } from "./corpus.js";

/** A shorter word is one slip from too many others. */
const MIN_LENGTH_FOR_SLIPS = 5;
const MIN_STEM_LENGTH = 4;
/** Of two spellings, one is a typo if the other is this many times as common. */
const TYPO_RATIO = 3;
const BEFORE_YEAR = /\b[a-z]{4,10}(?=(?: \d\d?)?,? (?:19|20)\d\d\b)/gi;
const MONTH_NAMES = new Map(MONTHS.filter((month) => month !== "may").map((month) => [termOf(month), month]));

/** How memories may have written one word of a query. */
export interface Spellings {
  /** In other languages. */
  readonly stems: readonly number[];
  /** Its likely typos or corrections. */
  readonly slips: readonly number[];
  /** Whether it is a stop word of the query's language, if that is not English. */
  readonly isGrammar: "yes" | "maybe" | "no";
}

/** The text with "Febuary 2026" put right. A word that a memory uses, as in "the match 2026", is left alone. */
export function withMonthsCorrected({ postings }: Corpus, text: string): string {
  return text.replace(BEFORE_YEAR, (written) => {
    const word = written.toLowerCase();
    let month: string | undefined;
    visitSlips(word, (term) => {
      month ??= MONTH_NAMES.get(term);
    });
    return month && postings.countOf(termOf(rootOf(word))) === 0 ? month : written;
  });
}

/** By each word's own term. */
export function spellingsIn(corpus: Corpus, text: string, withSlips: boolean): Map<number, Spellings> {
  const spellings = new Map<number, Spellings>();
  const own = languagesOf(text);
  // A few keywords do not show their language, so any that the memories are in will do.
  const languages = own || (analyzeWords(text).traits & Trait.english ? 0 : corpus.languages);
  if (!languages && !withSlips) return spellings;
  const words = [...new Set(wordsIn(text))];
  const grammar = new Set(own ? words.filter((word) => stopLanguagesOf(word) & own) : []);
  const isSure = grammar.size > 1 || /[^\0-\x7f]/.test(text);
  for (const word of words) {
    const [term, ...more] = analyzeWords(word).terms;
    if (term === undefined || more.length > 0) continue;
    if (grammar.has(word)) {
      spellings.set(term, { stems: [], slips: [], isGrammar: isSure ? "yes" : "maybe" });
      continue;
    }
    const stems = stemsOf(word, languages);
    const slips = withSlips && !isVague(term) ? slipsOf(corpus, normalize(word), [term, ...stems]) : [];
    spellings.set(term, { stems, slips, isGrammar: "no" });
  }
  return spellings;
}

/** The known terms that are a typo of this word, or that it is a typo of. */
function slipsOf(corpus: Corpus, word: string, terms: readonly number[]): number[] {
  if (word.length < MIN_LENGTH_FOR_SLIPS || !/^[a-z]{1,24}$/.test(word)) return [];
  const count = Math.max(...terms.map((term) => corpus.postings.countOf(term)));
  const found: number[] = [];
  const consider = (term: number): void => {
    const other = corpus.postings.countOf(term);
    const isTypo = other === 1 || other * TYPO_RATIO <= count;
    const isCorrection = count <= 1 && other >= count * TYPO_RATIO;
    if (other > 0 && (isTypo || isCorrection)) found.push(term);
  };
  const root = rootOf(word);
  visitSlips(word, consider);
  if (root !== word && root.length >= MIN_STEM_LENGTH) visitSlips(root, consider);
  if (count > 0 || found.length > 0) return found;
  // A typo in an ending may have kept the stemmer from removing it.
  for (const ending of [2, 3, 4]) {
    if (word.length - ending >= MIN_STEM_LENGTH) consider(termOf(word.slice(0, -ending)));
  }
  return found;
}
