import { allOf, anyOf, type Match } from "./match.js";
import { programOf, type Script, simpleCommand, type Word } from "./shell-syntax.js";
import { folded, matchesWildcard } from "./wildcard.js";

const SHORT_OPTIONS = /^-[a-z]+$/;

/**
 * For allow rules, which cover a simple command with just a pattern's words; a last `*` stands for any more.
 * Gives the words that the closest pattern does not spell out, or null if none covers the command.
 */
export function freeArguments(patterns: readonly string[], source: string): string[] | null {
  const words = simpleCommand(source);
  if (!words?.[0]?.isLiteral) return null;
  const choices = patterns.flatMap((pattern) => {
    const expected = wordsOf(pattern);
    const takesMore = expected.at(-1) === "*";
    if (takesMore) expected.pop();
    if (!takesMore && words.length !== expected.length) return [];
    if (!expected.every((one, index) => coversWord(one, words[index]))) return [];
    // A pattern such as `/var/log/*` names its folder itself.
    const isFree = (value: string, index: number): boolean =>
      value !== expected[index] && !/^[^*]+\//.test(expected[index] ?? "");
    return [words.map(({ value }) => value).filter(isFree)];
  });
  return choices.sort((a, b) => a.length - b.length)[0] ?? null;
}

/** `scripts/*` does not cover `scripts/../anything`. */
function coversWord(pattern: string, word: Word | undefined): boolean {
  if (!word?.isLiteral) return false;
  return (
    word.value === pattern || (matchesWildcard(pattern, word.value) && !word.value.split("/").includes(".."))
  );
}

/** For ask and deny rules: some command of the script runs the program, with the other words in any order. */
export function catchesCommand(patterns: readonly string[], script: Script): Match {
  const matches = patterns.flatMap((pattern) => {
    const [program = "", ...expected] = wordsOf(folded(pattern));
    const name = programOf({ value: program, isLiteral: true });
    const required = expected.filter((one) => one !== "*").flatMap(separately);
    return script.commands
      .filter(([first]) => matchesWildcard(name, programOf(first)))
      .map((words) => hasWords(words.slice(1), required));
  });
  return anyOf([...matches, script.isOpaque ? "maybe" : "no"]);
}

function hasWords(args: readonly Word[], required: readonly string[]): Match {
  const given = args.flatMap(({ value }) => separately(folded(value)));
  const missing = args.every((word) => word.isLiteral) ? "no" : "maybe";
  return allOf(required.map((one) => (given.some((value) => matchesWildcard(one, value)) ? "yes" : missing)));
}

/** `-rf` is `-r` and `-f`, and `--force=yes` is also `--force`. */
function separately(word: string): string[] {
  if (SHORT_OPTIONS.test(word)) return [...word.slice(1)].map((letter) => `-${letter}`);
  return word.startsWith("--") && word.includes("=") ? [word, word.slice(0, word.indexOf("="))] : [word];
}

function wordsOf(pattern: string): string[] {
  return pattern.trim().split(/\s+/);
}
