import type { HookName } from "@vellumai/plugin-api";
import type { TapeEntry } from "@vellumai/plugin-tape";
import { type Cause, causesOfExit, causesOfHunks, toolOwners } from "./causes.js";
import { format, type Hunk, hunksOf } from "./hunks.js";
import { linesOf, type Subject } from "./lines.js";
import { type Mask, maskedJson } from "./mask.js";
import { type EntryOf, ofType } from "./turns.js";

export interface ReplayDifference {
  /** Counts the tape's turns from 1. */
  readonly turn: number;
  /** Such as `request 2`, or `reply 1 of a subagent`. */
  readonly where: string;
  /** The hooks that made this change. */
  readonly causes: readonly Cause[];
  /** Lines that start with `-` were recorded, those with `+` are new, and those with a space are in both. */
  readonly diff: string;
}

/** One thing that is compared, with the edits that led up to it. */
interface Observation {
  readonly subject: Subject;
  readonly thread: string;
  readonly where: string;
  readonly lines: readonly string[];
  readonly edits: readonly EntryOf<"edit">[];
}

/** The hooks that can bring a difference about. For the other subjects, any can. */
const MADE_BY: Partial<Record<Subject, readonly HookName[]>> = {
  reply: ["pre-model-call", "model-text", "post-model-call"],
  verdict: ["pre-tool-use"],
};

/** Compares the turns of one conversation. A change that later requests only carry along is told once. */
export class Comparison {
  /** How often each change has been told. */
  readonly #told = new Map<string, number>();

  differences(
    turn: number,
    then: readonly TapeEntry[],
    now: readonly TapeEntry[],
    mask: Mask,
    isWhole: boolean,
  ): ReplayDifference[] {
    const [recorded, replayed] = [observe(then), observe(now)];
    const places = new Set([...replayed.keys(), ...(isWhole ? recorded.keys() : [])]);
    const snapshots = ofType([...then, ...now], "run").map(({ snapshot }) => snapshot);
    const endOf = (entries: readonly TapeEntry[]): string =>
      maskedJson(
        ofType(entries, "exit", "").map(({ reason, detail }) => [reason, detail]),
        mask,
      );
    const endsOtherwise = !isWhole || endOf(then) !== endOf(now);

    return [...places].flatMap((place) => {
      const [before, after] = [recorded.get(place), replayed.get(place)];
      const { subject, where, thread } = (after ?? before) as Observation;
      // Where the run left the tape or ended otherwise, that is the news, and not all that followed from it.
      if (subject === "exit" ? !isWhole : endsOtherwise && !(before && after)) return [];
      const isOneSided = subject === "request" && !(before && after);
      const shown = (side: Observation | undefined): readonly string[] =>
        side && isOneSided ? ["[a call to the model]"] : (side?.lines ?? []);
      const hunks = hunksOf(shown(before), shown(after), mask);
      const untold = this.#untold(subject, hunks, mask);
      if (untold.length === 0) return [];

      const steerers = causesOfExit(ofType(then, "edit", thread), ofType(now, "edit", thread));
      const writersOf = causesOfHunks(before?.edits ?? [], after?.edits ?? [], hunks, mask);
      const causesOf = (hunk: Hunk): Cause[] =>
        subject === "exit" || !before || !after
          ? steerers
          : [...writersOf(hunk), ...toolOwners(hunk, snapshots)];
      return byCauses(untold, causesOf).map((group) => ({ turn, where, ...group }));
    });
  }

  #untold(subject: Subject, hunks: readonly Hunk[], mask: Mask): Hunk[] {
    const seen = new Map<string, number>();
    return hunks.filter(({ removed, added }) => {
      const key = maskedJson([removed, added], mask);
      const told = this.#told.get(key) ?? 0;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      if (subject === "request" && (seen.get(key) ?? 0) <= told) return false;
      this.#told.set(key, told + 1);
      return true;
    });
  }
}

/** One diff for each set of causes. */
function byCauses(
  hunks: readonly Hunk[],
  causesOf: (hunk: Hunk) => Cause[],
): Pick<ReplayDifference, "causes" | "diff">[] {
  const groups = new Map<string, { causes: Cause[]; diff: string }>();
  for (const hunk of hunks) {
    const causes = causesOf(hunk);
    const key = JSON.stringify(causes);
    groups.set(key, { causes, diff: [groups.get(key)?.diff, format(hunk)].filter(Boolean).join("\n") });
  }
  return [...groups.values()];
}

/** By thread, subject and count. A plugin's own model calls are counted apart, as their timing may vary. */
function observe(entries: readonly TapeEntry[]): Map<string, Observation> {
  const observations = new Map<string, Observation>();
  const counts = new Map<string, number>();
  const sinceRequest = new Map<string, EntryOf<"edit">[]>();
  const beforeRequest = new Map<string, EntryOf<"edit">[]>();
  for (const entry of entries) {
    const { thread } = entry;
    const recent = sinceRequest.get(thread) ?? [];
    if (entry.type === "edit") sinceRequest.set(thread, [...recent, entry]);
    const shown = linesOf(entry);
    if (!shown) continue;
    const callSite =
      entry.type === "model" && !/^(mainAgent|subagentSpawn)$/.test(`${entry.callSite}`)
        ? entry.callSite
        : null;
    const kind = callSite ? `${callSite} request` : shown.subject;
    const count = (counts.get(thread + kind) ?? 0) + 1;
    counts.set(thread + kind, count);
    const where = `${kind} ${count}${thread && " of a subagent"}`;
    const edits = entry.type === "model" ? recent : [...(beforeRequest.get(thread) ?? []), ...recent];
    observations.set(thread + where, {
      ...shown,
      thread,
      where,
      edits: edits.filter(
        (edit) => concerns(edit, entry) && (MADE_BY[shown.subject]?.includes(edit.hook) ?? true),
      ),
    });
    if (entry.type !== "model" || callSite) continue;
    beforeRequest.set(
      thread,
      recent.filter(({ patch }) => patch?.some(({ path }) => path[0] === "reply")),
    );
    sinceRequest.set(thread, []);
  }
  return observations;
}

function concerns(edit: EntryOf<"edit">, entry: TapeEntry): boolean {
  return entry.type === "verdict"
    ? edit.toolUseId === entry.call.id
    : entry.type === "reply" || edit.hook !== "model-text";
}
