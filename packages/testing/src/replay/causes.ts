import type { HookName, RunSnapshot } from "@vellumai/plugin-api";
import type { Change } from "@vellumai/plugin-tape";
import type { Hunk } from "./hunks.js";
import type { Mask } from "./mask.js";
import type { EntryOf } from "./turns.js";

/** `tools` stands for a plugin's tool definitions. */
export interface Cause {
  readonly plugin: string;
  readonly hook: HookName | "tools";
}

type Edit = EntryOf<"edit">;

/** A hook that acted otherwise. For each line, how many more times it now adds it; negative for fewer. */
interface Suspect {
  readonly cause: Cause;
  readonly lines: ReadonlyMap<string, number>;
}

/** Gives a function that names the hooks behind one of `hunks`, by the text that they wrote or removed. */
export function causesOfHunks(
  then: readonly Edit[],
  now: readonly Edit[],
  hunks: readonly Hunk[],
  mask: Mask,
): (hunk: Hunk) => Cause[] {
  const suspects = distinct([...now, ...then]).flatMap((cause): Suspect[] => {
    const before = then.filter((edit) => isBy(cause, edit));
    const after = now.filter((edit) => isBy(cause, edit));
    // An edit spans text that it leaves alone, where another hook may have made the change. By words, that cancels out.
    const actedOtherwise = shift(before, after, (text) => mask(text).split(/\s+/)).size > 0;
    return actedOtherwise || failures(before) !== failures(after)
      ? [{ cause, lines: shift(before, after, (text) => mask(text).split("\n")) }]
      : [];
  });
  const wrote = ({ lines }: Suspect, { added, removed }: Hunk): boolean => {
    const count = (side: string[], text: string): number => side.map(mask).join("\n").split(text).length;
    return [...lines].some(([text, times]) => times * (count(added, text) - count(removed, text)) > 0);
  };
  const unplaced = suspects.filter((suspect) => !hunks.some((hunk) => wrote(suspect, hunk)));
  return (hunk) => {
    const writers = suspects.filter((suspect) => wrote(suspect, hunk));
    return [writers, unplaced, suspects].find(({ length }) => length > 0)?.map(({ cause }) => cause) ?? [];
  };
}

/** Who made a turn end otherwise: the hooks that now stop or steer it, or else the first that no longer does. */
export function causesOfExit(then: readonly Edit[], now: readonly Edit[]): Cause[] {
  const steers = ({ patch }: Edit): boolean =>
    patch?.some(({ path }) =>
      /^(refusal|abortReason|decision|reply|result|call|content|retry)$/.test(`${path[0]}`),
    ) ?? true;
  const only = (side: readonly Edit[], other: readonly Edit[]): Edit[] =>
    side.filter(
      (edit) => steers(edit) && !other.some((like) => isBy(edit, like) && fieldsOf(edit) === fieldsOf(like)),
    );
  const added = only(now, then);
  return distinct(added.length > 0 ? added.slice(-1) : only(then, now).slice(-1));
}

export function toolOwners({ removed, added }: Hunk, snapshots: readonly RunSnapshot[]): Cause[] {
  const names = [...removed, ...added].map((line) => /^\[tool\] (\S+)/.exec(line)?.[1]);
  const tools = snapshots.flatMap(({ tools }) => tools);
  return distinct(
    tools.flatMap(({ name, plugin }) =>
      plugin !== null && names.includes(name) ? { plugin, hook: "tools" as const } : [],
    ),
  );
}

function distinct(causes: readonly Cause[]): Cause[] {
  return [...new Map(causes.map(({ plugin, hook }) => [`${hook} ${plugin}`, { plugin, hook }])).values()];
}

function isBy({ plugin, hook }: Cause, edit: Edit): boolean {
  return edit.plugin === plugin && edit.hook === hook;
}

function failures(edits: readonly Edit[]): number {
  return edits.filter(({ patch }) => patch === null).length;
}

function fieldsOf({ patch }: Edit): string | undefined {
  return patch?.map(({ path }) => path[0]).join();
}

/** How many more times each piece is added by the `after` edits than by those `before`. A removal counts as -1. */
function shift(
  before: readonly Edit[],
  after: readonly Edit[],
  split: (text: string) => string[],
): Map<string, number> {
  const counts = new Map<string, number>();
  const tally = (value: unknown, times: number): void => {
    for (const piece of textsIn(value).flatMap(split)) counts.set(piece, (counts.get(piece) ?? 0) + times);
  };
  const tallyEdits = (edits: readonly Edit[], sign: number): void => {
    for (const change of edits.flatMap(({ patch }): readonly Change[] => patch ?? [])) {
      tally("remove" in change ? change.insert : (change.value ?? "null"), sign);
      if ("remove" in change) tally(change.remove, -sign);
    }
  };
  tallyEdits(before, -1);
  tallyEdits(after, 1);
  return new Map([...counts].filter(([piece, times]) => piece.trim() !== "" && times !== 0));
}

/** The kind of a block or message is no part of what was written. */
function textsIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return value === undefined ? [] : [String(value)];
  return Object.entries(value).flatMap(([key, part]) =>
    key === "role" || (key === "type" && part === "text") ? [] : textsIn(part),
  );
}
