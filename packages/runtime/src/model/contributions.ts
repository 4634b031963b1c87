import { editsOf } from "../hooks/adopt.js";
import { digest } from "../log/ids.js";
import type { Contribution, PrefixChange } from "../log/sent.js";
import type { Catalog } from "../plugins/catalog.js";
import type { ModelCall } from "./call.js";

// Who made the system prompt and the tool list what they are.

export function systemContributions(ownDigest: string, { edits = [] }: ModelCall): Contribution[] {
  const parts: Contribution[] = [[null, ownDigest]];
  for (const { plugin, after } of editsOf("systemPrompt", edits)) {
    parts.push([plugin, digest((after as string | null) ?? "")]);
  }
  return parts;
}

export function toolContributions(catalog: Catalog, { edits = [] }: ModelCall): Contribution[] {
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
): PrefixChange | null {
  if (before.at(-1)?.[1] === now.at(-1)?.[1]) return null;
  const found = firstDifference(before, now);
  const index = found < 0 ? now.length : found;
  const former = before[index];
  const hasLeft = former && !now.some(([plugin]) => plugin === former[0]);
  return { cause, at: 0, plugin: (hasLeft ? former : now[index])?.[0] ?? null };
}
