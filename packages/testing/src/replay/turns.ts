import { isDeepStrictEqual } from "node:util";
import type { TapeEntry } from "@vellumai/plugin-tape";

export type EntryOf<Type extends TapeEntry["type"]> = Extract<TapeEntry, { type: Type }>;

/** A turn's entries, its subagents' among them. */
export interface TapedTurn {
  readonly send: EntryOf<"send">;
  readonly entries: readonly TapeEntry[];
}

/** When these happen, and what ends a suspension, is no part of the tape, so a run that ended by one cannot be repeated. */
const INTERRUPTION = /^(aborted_(?!by_hook)|checkpoint_handoff|cancelled|suspended)/;

/** Two tenants may have conversations with the same id. */
export function conversationKeyOf({ tenantId, conversationId }: TapeEntry): string {
  return JSON.stringify([tenantId, conversationId]);
}

export function ofType<Type extends TapeEntry["type"]>(
  entries: readonly TapeEntry[],
  type: Type,
  thread?: string,
): EntryOf<Type>[] {
  const wanted = entries.filter((entry) => entry.type === type && (thread ?? entry.thread) === entry.thread);
  return wanted as EntryOf<Type>[];
}

/** In the order of their messages, each as far as it can be repeated. */
export function turnsOf(tape: readonly TapeEntry[]): { turns: TapedTurn[]; skipped: number } {
  const byTurn = new Map<string, TapeEntry[]>();
  for (const entry of tape) {
    const key = conversationKeyOf(entry) + entry.turnId;
    if (entry.type === "send" && !byTurn.has(key)) byTurn.set(key, []);
    byTurn.get(key)?.push(entry);
  }
  const turns = [...byTurn.values()]
    .map((entries) => ({
      send: entries[0] as EntryOf<"send">,
      entries: withoutRestating(uninterrupted(entries)),
    }))
    .filter(({ entries }) => entries.length > 0);
  return { turns, skipped: byTurn.size - turns.length };
}

/** Leaves out each refused attempt that was made again in another form, which is no plugin's doing. */
export function withoutRestating(entries: readonly TapeEntry[]): TapeEntry[] {
  return entries.filter((entry, index) => {
    if (entry.type !== "model" || entry.error?.kind !== "invalid_request") return true;
    const [next] = ofType(entries.slice(index + 1), "model", entry.thread);
    return !isDeepStrictEqual(next?.request, entry.request);
  });
}

/** Leaves out the first run that was interrupted or never ended, the answers that began it, and all after. */
function uninterrupted(entries: readonly TapeEntry[]): TapeEntry[] {
  let [kept, isRunning] = [0, false];
  for (const [index, entry] of entries.entries()) {
    if (entry.thread !== "" || (entry.type !== "run" && entry.type !== "exit")) continue;
    if (entry.type === "run" ? isRunning : INTERRUPTION.test(entry.reason)) break;
    isRunning = entry.type === "run";
    if (!isRunning) kept = index + 1;
  }
  // A plugin's own model call may end after the turn has.
  const late = isRunning || kept === 0 ? [] : ofType(entries.slice(kept), "model");
  return [...entries.slice(0, kept), ...late];
}
