import { allOf, anyOf, type Match } from "./match.js";
import { programOf, type Script, simpleCommand, type Word } from "./shell-syntax.js";
import { folded, matchesWildcard } from "./wildcard.js";

const SHORT_OPTIONS = /^-[a-z]+$/;

/** For allow rules: a simple command with just the pattern's words. A last `*` stands for any more. */
export function coversCommand(patterns: readonly string[], source: string): boolean {
  const words = simpleCommand(source);
  if (!words?.[0]?.isLiteral) return false;
  return patterns.some((pattern) => {
    const expected = wordsOf(pattern);
    const takesMore = expected.at(-1) === "*";
    if (takesMore) expected.pop();
    if (!takesMore && words.length !== expected.length) return false;
    return expected.every((one, index) => coversWord(one, words[index]));
  });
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
