import { digest } from "../history/ids.js";
import type { Contribution } from "../history/sent.js";
import { textTokens } from "../history/tokens.js";
import { editsOf } from "../hooks/adopt.js";
import type { CallPlan } from "./call.js";
import type { Change } from "./prefix.js";
import type { RequestDraft } from "./request.js";

// Who made the system prompt and the tool list what they are.

const MAX_REMEMBERED_PROMPTS = 64;
const prompts = new Map<string | null, { digest: string; tokens: number }>();

/** Most calls repeat a recent system prompt, so it is hashed and measured once. */
export function promptOf(text: string | null): { digest: string; tokens: number } {
  let known = prompts.get(text);
  if (!known) {
    if (prompts.size === MAX_REMEMBERED_PROMPTS) prompts.clear();
    known = { digest: digest(text ?? ""), tokens: textTokens(text ?? "") };
    prompts.set(text, known);
  }
  return known;
}

export function systemContributions({ systemPrompt }: CallPlan, { edits }: RequestDraft): Contribution[] {
  const parts: Contribution[] = [[null, promptOf(systemPrompt).digest]];
  for (const { plugin, after } of editsOf("systemPrompt", edits)) {
    parts.push([plugin, promptOf(after as string | null).digest]);
  }
  return parts;
}

export function toolContributions({ catalog }: CallPlan, { edits }: RequestDraft): Contribution[] {
  const parts: Contribution[] = [[null, catalog.digest]];
  for (const { plugin, after } of editsOf("toolNames", edits)) {
    parts.push([plugin, catalog.only(after as string[]).digest]);
  }
  return parts;
}

function firstDifference(before: readonly Contribution[], now: readonly Contribution[]): number {
  return now.findIndex(([plugin, part], index) => before[index]?.[0] !== plugin || before[index][1] !== part);
}

export function isSame(before: readonly Contribution[] | undefined, now: readonly Contribution[]): boolean {
  return before?.length === now.length && firstDifference(before, now) < 0;
}

/** Blames the first party whose part differs, or who has stopped having one. */
export function changeOf(
  cause: "tools" | "system_prompt",
  before: readonly Contribution[],
  now: readonly Contribution[],
): Change | null {
  if (before.at(-1)?.[1] === now.at(-1)?.[1]) return null;
  const found = firstDifference(before, now);
  const index = found < 0 ? now.length : found;
  const former = before[index];
  const hasLeft = former && !now.some(([plugin]) => plugin === former[0]);
  return { cause, at: 0, plugin: (hasLeft ? former : now[index])?.[0] ?? null };
}
