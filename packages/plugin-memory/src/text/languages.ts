import * as load from "#languages";
import { ONLY_ENGLISH } from "./english.js";
import { normalize } from "./scripts.js";
import { memoize, termOf } from "./terms.js";

/** A language's place here is its bit in stored traits, so add only at the end. */
const LANGUAGES = [
  ["german", "Latin"],
  ["french", "Latin"],
  ["spanish", "Latin"],
  ["portuguese", "Latin"],
  ["italian", "Latin"],
  ["dutch", "Latin"],
  ["swedish", "Latin"],
  ["norwegian", "Latin"],
  ["danish", "Latin"],
  ["finnish", "Latin"],
  ["turkish", "Latin"],
  ["russian", "Cyrillic"],
  ["greek", "Greek"],
  ["arabic", "Arabic"],
] as const;

const WORD = /\p{L}[\p{L}\p{M}]*/gu;
/** The start of a text is enough to tell its language. */
const SAMPLE_LENGTH = 300;
/** An English word or two in a long text is only a quotation. */
const WORDS_PER_ENGLISH_WORD = 20;

/** Beyond this length, the Spanish list has ordinary words, such as "trabajo". */
const MAX_SPANISH_STOP_WORD = 6;

/** For each script, once a text has needed them: its stop words, each with the languages that have it. */
const SCRIPTS = [...new Set(LANGUAGES.map(([, script]) => script))].map((name) => ({
  name,
  letter: new RegExp(`\\p{sc=${name}}`, "u"),
  stopWords: undefined as Map<string, number> | undefined,
}));
const stemmers: ((word: string) => string)[] = [];

export function wordsIn(text: string): string[] {
  return text.toLowerCase().normalize("NFC").match(WORD) ?? [];
}

/** One bit for each language that has the most stop words in the text, and none for English. A short text may be in several. */
export function languagesOf(text: string): number {
  const words = wordsIn(text.slice(0, SAMPLE_LENGTH));
  if (words.length < 2) return 0;
  if (words.filter((word) => ONLY_ENGLISH.has(word)).length * WORDS_PER_ENGLISH_WORD > words.length) return 0;
  const votes = LANGUAGES.map(() => 0);
  for (const word of words) {
    for (let rest = stopLanguagesOf(word); rest; rest &= rest - 1)
      (votes[31 - Math.clz32(rest & -rest)] as number)++;
  }
  const most = Math.max(1, ...votes);
  return votes.reduce((bits, count, place) => (count === most ? bits | (1 << place) : bits), 0);
}

/** The languages in which this lower-case word is only grammar. */
export const stopLanguagesOf: (word: string) => number = memoize((word) => {
  const script = SCRIPTS.find(({ letter }) => letter.test(word));
  if (!script) return 0;
  script.stopWords ??= loadStopWords(script.name);
  return script.stopWords.get(normalize(word)) ?? 0;
});

/** The distinct terms of a lower-case word's stems in these languages. */
export const stemsOf: (word: string, languages: number) => readonly number[] = memoize((word, languages) => {
  const stems = placesIn(languages).map((place) => {
    const [name] = LANGUAGES[place] as (typeof LANGUAGES)[number];
    stemmers[place] ??= load.stemmers[name]();
    return termOf(normalize(stemmers[place](word)));
  });
  return [...new Set(stems)];
});

function loadStopWords(script: string): Map<string, number> {
  const words = new Map<string, number>();
  LANGUAGES.forEach(([name, writtenIn], place) => {
    if (writtenIn !== script) return;
    for (const word of load.stopWords[name]().map(normalize)) {
      if (name === "spanish" && word.length > MAX_SPANISH_STOP_WORD) continue;
      words.set(word, (words.get(word) ?? 0) | (1 << place));
    }
  });
  return words;
}

function placesIn(languages: number): number[] {
  const places: number[] = [];
  for (let place = 0; languages >> place; place++) if (languages & (1 << place)) places.push(place);
  return places;
}
