import type { FullRule } from "./options.js";
import { allOf, anyOf, type Match } from "./patterns/match.js";
import { coversPath, MAX_PATH_CHARS, pathCatcher, pathsInWord } from "./patterns/paths.js";
import type { Script } from "./patterns/shell-syntax.js";
import { folded, matchesWildcard } from "./patterns/wildcard.js";

/** A call's arguments, with what it takes to read its paths. */
export interface Subject {
  readonly input: Readonly<Record<string, unknown>>;
  /** The real working directory. */
  readonly root: string;
  readonly pathArguments: readonly string[];
}

/**
 * For allow rules: true only if every value that the rule speaks of is present and certainly matches.
 * `mayPass` judges each word of a command that only a `*` stands for.
 */
export async function covers(
  { path, command, input = {} }: FullRule,
  call: Subject,
  mayPass: (word: string) => boolean,
): Promise<boolean> {
  const all = (values: readonly (string | null)[], test: (value: string) => boolean): boolean =>
    values.length > 0 && values.every((value) => value !== null && test(value));
  if (path && !all(pathsOf(call), (value) => coversPath(path, value, call.root))) return false;
  if (command) {
    const { freeArguments } = await import("./patterns/commands.js");
    const free = typeof call.input.command === "string" ? freeArguments(command, call.input.command) : null;
    if (!free?.every(mayPass)) return false;
  }
  return Object.entries(input).every(([name, patterns]) =>
    all(valuesOf(call.input[name]), (value) => patterns.some((pattern) => matchesWildcard(pattern, value))),
  );
}

/** For ask and deny rules: one matching value is enough, and a value that cannot be read is a `maybe`. */
export async function catches({ path, command, input = {} }: FullRule, call: Subject): Promise<Match> {
  const matches = Object.entries(input).map(([name, patterns]) =>
    some(valuesOf(call.input[name]), (value) =>
      patterns.some((one) => matchesWildcard(folded(one), folded(value))),
    ),
  );
  const script = path || command ? await scriptOf(call.input.command) : null;
  if (command) {
    matches.push(script ? (await import("./patterns/commands.js")).catchesCommand(command, script) : "no");
  }
  if (path) {
    const paths = [...pathsOf(call), ...(script ? pathsIn(script) : [])];
    const readable = paths.map((value) => (value !== null && value.length <= MAX_PATH_CHARS ? value : null));
    matches.push(some([...new Set(readable)], pathCatcher(path, call.root)));
  }
  return allOf(matches);
}

export async function scriptOf(command: unknown): Promise<Script | null> {
  if (command === undefined) return null;
  if (typeof command !== "string") return { commands: [], operands: [], isOpaque: true };
  return (await import("./patterns/shell-syntax.js")).inspect(command);
}

export function pathsIn({ operands, isOpaque }: Script): (string | null)[] {
  const values = operands.flatMap(({ value }) => pathsInWord(value));
  return isOpaque || operands.some((word) => !word.isLiteral) ? [...values, null] : values;
}

function some(values: readonly (string | null)[], test: (value: string) => boolean): Match {
  return anyOf(values.map((value) => (value === null ? "maybe" : test(value) ? "yes" : "no")));
}

export function pathsOf({ input, pathArguments }: Subject): (string | null)[] {
  return pathArguments.flatMap((name) => valuesOf(input[name]));
}

/** An argument's value, or each item of a list, as text. Null stands for one that has no text form. */
function valuesOf(value: unknown): (string | null)[] {
  if (value === undefined || value === null) return [];
  return [value].flat().map((item) => (typeof item === "object" ? null : String(item)));
}
