import type { ConversationRecord, LogQuery, Store, TurnOptions } from "../store/store.js";
import type { LogEntry } from "./entries.js";
import { deepFreeze } from "./plain.js";
import { type ConversationState, emptyState } from "./state.js";

export async function readLog(store: Store, conversationId: string, query: LogQuery): Promise<LogEntry[]> {
  return (await store.log.read(conversationId, query)).map(deepFreeze) as LogEntry[];
}

/** Undefined if the conversation has had no turn. */
export async function lastTurnOptions(store: Store, id: string): Promise<TurnOptions | undefined> {
  const [last] = await readLog(store, id, { types: ["turn_opened"], reverse: true, limit: 1 });
  return last?.type === "turn_opened" ? last.options : undefined;
}

/** Brings `known` up to date, or starts from the last compaction. Nothing older is read. */
export async function replay(
  store: Store,
  record: ConversationRecord,
  known?: ConversationState,
): Promise<ConversationState> {
  const { id, lastSeq, checkpointSeq } = record;
  const state = known && known.lastSeq >= checkpointSeq && known.lastSeq <= lastSeq ? known : emptyState();
  if (state.lastSeq === lastSeq) return state;

  const entries = await readLog(store, id, { after: Math.max(state.lastSeq, checkpointSeq - 1) });
  const opening = entries.findLast((entry) => entry.type === "turn_opened");
  const { fromSeq = 0, toSeq = 0 } = opening?.replaces ?? {};
  const isUndone = toSeq > 0 || entries.some(({ type }) => type === "rewound");
  if (isUndone && state === known) return replay(store, record);
  for (const entry of entries) if (entry.seq < fromSeq || entry.seq > toSeq) state.apply(entry);
  return state;
}

/** The state as it stood before the entry `before`. */
export async function replayBefore(
  store: Store,
  id: string,
  checkpointSeq: number,
  before: number,
): Promise<ConversationState> {
  const state = emptyState();
  for (const entry of await readLog(store, id, { after: Math.max(0, checkpointSeq - 1), before }))
    state.apply(entry);
  return state;
}
