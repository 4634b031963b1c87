import type { HookName } from "@vellumai/plugin-api";
import type { TapeEntry } from "@vellumai/plugin-tape";
import { format, type Hunk, hunksOf } from "./hunks.js";
import { linesOf, type Subject } from "./lines.js";
import { type Mask, maskedJson } from "./mask.js";
import { type EntryOf, ofType } from "./turns.js";

export interface ReplayDifference {
  /** Counts the tape's turns from 1. */
  readonly turn: number;
  /** Such as `request 2`, or `reply 1 of a subagent`. */
  readonly where: string;
  /** The hooks that acted otherwise on the way there. `tools` stands for a plugin's tool definitions. */
  readonly causes: readonly { readonly plugin: string; readonly hook: HookName | "tools" }[];
  /** Lines that start with `-` were recorded, those with `+` are new, and those with a space are in both. */
  readonly diff: string;
}

/** One thing that is compared, with the edits that led up to it. */
interface Observation {
  readonly subject: Subject;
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
    return [...places].flatMap((place) => {
      const [before, after] = [recorded.get(place), replayed.get(place)];
      const { subject, where } = (after ?? before) as Observation;
      // Where the run left the tape, that is the news, and not how it was then stopped.
      if (!isWhole && (!before || subject === "exit")) return [];
      const hunks = this.#untold(subject, hunksOf(before?.lines ?? [], after?.lines ?? [], mask), mask);
      if (hunks.length === 0) return [];
      const causes = [...hooksAtOdds(subject, before, after, mask), ...toolOwners(hunks, [...then, ...now])];
      return { turn, where, causes, diff: hunks.map(format).join("\n") };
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
      where,
      edits: edits.filter((edit) => concerns(edit, entry)),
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

function hooksAtOdds(
  subject: Subject,
  before: Observation | undefined,
  after: Observation | undefined,
  mask: Mask,
): ReplayDifference["causes"] {
  const edits = [...(after?.edits ?? []), ...(before?.edits ?? [])];
  const hooks = new Map(edits.map(({ plugin, hook }) => [`${hook} ${plugin}`, { plugin, hook }]));
  return [...hooks.values()].filter(({ plugin, hook }) => {
    // Where in a text an edit fell may have moved through no act of this hook.
    const actsIn = (side: Observation | undefined): string => {
      const own = side?.edits.filter((edit) => edit.plugin === plugin && edit.hook === hook) ?? [];
      return maskedJson(
        own.map(({ patch }) => patch?.map((change) => ({ ...change, at: 0, path: change.path[0] }))),
        mask,
      );
    };
    return (MADE_BY[subject]?.includes(hook) ?? true) && actsIn(before) !== actsIn(after);
  });
}

function toolOwners(hunks: readonly Hunk[], entries: readonly TapeEntry[]): ReplayDifference["causes"] {
  const names = hunks
    .flatMap(({ removed, added }) => [...removed, ...added])
    .map((line) => /^\[tool\] (\S+)/.exec(line)?.[1]);
  const tools = ofType(entries, "run").flatMap(({ snapshot }) => snapshot.tools);
  const owners = tools.flatMap(({ name, plugin }) => (plugin !== null && names.includes(name) ? plugin : []));
  return [...new Set(owners)].map((plugin) => ({ plugin, hook: "tools" }));
}
