import { hash } from "node:crypto";
import type { RuntimeEvent, StoredEvent } from "@vellumai/plugin-api";
import type { QueuedMessage } from "@vellumai/runtime";
import type { ChatChanges } from "../client/protocol.js";
import { type ChatHistory, PAGE_TURNS } from "./history.js";

/** After these a page is out of date. What happens within a run reaches it through the reply's stream. */
const CHANGES = [
  "turn_started",
  "turn_completed",
  "turn_failed",
  "approval_resolved",
  "suspension_resolved",
  "rewound",
] as const;

export function isChange({ type }: RuntimeEvent): boolean {
  return (CHANGES as readonly string[]).includes(type);
}

/** The cursor of a chat that does not exist. */
const EMPTY = "0";

/** What a page that stands at `after` lacks; null if it lacks nothing. */
export async function readChanges(history: ChatHistory | null, after = ""): Promise<ChatChanges | null> {
  if (!history)
    return after === EMPTY
      ? null
      : { cursor: EMPTY, messages: [], isReset: true, goneTurnIds: [], lastTurn: null };
  // The inbox is read first, because a turn moves from there to the log.
  const queued = await history.queued();
  const [last] = await history.events({ types: CHANGES, reverse: true, limit: 1 });
  const { incarnation } = history.conversation;
  const cursor = [last?.seq ?? 0, incarnation, digestOf(queued)].join("@");
  if (cursor === after) return null;

  const [, seq] = (after.includes(`@${incarnation}@`) && /^(\d{1,15})@/.exec(after)) || [];
  const turnIds = seq === undefined ? null : await changedTurns(history, Number(seq));
  const stored = turnIds ? [] : await history.page(PAGE_TURNS);
  for (const turnId of turnIds ?? []) stored.push(...(await history.turn(turnId)));
  return {
    cursor,
    messages: history.withQueued(stored, queued),
    isReset: !turnIds,
    goneTurnIds: (turnIds ?? []).filter((id) => !stored.some(({ metadata }) => metadata.turnId === id)),
    lastTurn: await lastTurn(history),
  };
}

function digestOf(queued: readonly QueuedMessage[]): string {
  return hash("sha256", queued.map(({ turnId }) => turnId).join(), "base64url").slice(0, 11);
}

/** Null if earlier turns changed too, or if a fresh page would be less to send. */
async function changedTurns(history: ChatHistory, after: number): Promise<string[] | null> {
  const limit = 2 * PAGE_TURNS;
  const events = await history.events({ types: CHANGES, after, limit });
  if (events.length === limit || events.some(changesEarlierTurns)) return null;
  return [...new Set(events.map(({ turnId }) => turnId))];
}

/** The answer to a postponed call starts a turn that has the suspension's id, and the call moves there. */
function changesEarlierTurns(event: StoredEvent): boolean {
  return (
    event.type === "rewound" || (event.type === "suspension_resolved" && event.suspensionId === event.turnId)
  );
}

async function lastTurn(history: ChatHistory): Promise<ChatChanges["lastTurn"]> {
  const [started] = await history.events({ types: ["turn_started"], reverse: true, limit: 1 });
  if (!started) return null;
  const { turnId, seq } = started;
  const [end] = await history.events({ turnId, after: seq, types: ["turn_completed", "turn_failed"] });
  return { id: turnId, state: stateAfter(end) };
}

function stateAfter(end: StoredEvent | undefined): NonNullable<ChatChanges["lastTurn"]>["state"] {
  if (end?.type !== "turn_completed") return end ? "failed" : "running";
  return end.exitReason === "awaiting_approval" || end.exitReason === "suspended" ? "waiting" : "finished";
}
