import type { Invocation } from "../invocation.js";
import { UsageError } from "../status.js";
import { LineReader } from "./line-reader.js";

export const YES = /^y(es)?$/i;

/** Asks, unless `--yes` was given. With nobody at a terminal it throws, since piped text is no consent. */
export async function confirmed(
  { flags, lifetime }: Invocation<{ yes?: boolean }>,
  question: string,
): Promise<boolean> {
  if (flags.yes) return true;
  const reader = new LineReader();
  const answer = reader.isTerminal ? await reader.ask(`${question} [y/N] `, lifetime.signal) : null;
  reader.close();
  if (!reader.isTerminal) throw new UsageError(`${question} Add --yes to go on.`);
  return YES.test(answer?.trim() ?? "");
}
