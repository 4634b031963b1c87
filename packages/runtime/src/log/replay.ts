import type { ConversationRecord, LogQuery, Store } from "../store/store.js";
import type { LogEntry } from "./entries.js";
import { deepFreeze } from "./plain.js";
import { ConversationState } from "./state.js";

export async function readLog(store: Store, conversationId: string, query: LogQuery): Promise<LogEntry[]> {
  return (await store.log.read(conversationId, query)).map(deepFreeze) as LogEntry[];
}

/** Brings `known` up to date, or starts from the last compaction. Nothing older is read. */
export async function replay(
  store: Store,
  { id, lastSeq, checkpointSeq }: ConversationRecord,
  known?: ConversationState,
): Promise<ConversationState> {
  const state =
    known && known.lastSeq >= checkpointSeq && known.lastSeq <= lastSeq ? known : new ConversationState();
  if (state.lastSeq === lastSeq) return state;

  const entries = await readLog(store, id, { after: Math.max(state.lastSeq, checkpointSeq - 1) });
  const isUndone = state === known && entries.some(({ type }) => type === "rewound");
  if (isUndone) return replay(store, { id, lastSeq, checkpointSeq } as ConversationRecord);
  for (const entry of entries) state.apply(entry);
  return state;
}
