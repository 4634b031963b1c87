import type { ConversationRecord, LogQuery, Store, TurnOptions } from "../store/store.js";
import type { EntryOf, LogEntry } from "./entries.js";
import { deepFreeze } from "./plain.js";
import { type ConversationState, emptyState } from "./state.js";

type Query<Type> = LogQuery & { readonly types?: readonly Type[] };

export async function readLog<Type extends LogEntry["type"]>(
  store: Store,
  conversationId: string,
  query: Query<Type>,
): Promise<EntryOf<Type>[]> {
  return (await store.log.read(conversationId, query)).map(deepFreeze) as EntryOf<Type>[];
}

/** The first entry of that type which fits the query or, with `reverse`, the last. */
export async function findEntry<Type extends LogEntry["type"]>(
  store: Store,
  conversationId: string,
  type: Type,
  query: LogQuery,
): Promise<EntryOf<Type> | undefined> {
  return (await readLog(store, conversationId, { ...query, types: [type], limit: 1 }))[0];
}

/** Undefined if the conversation has had no turn. */
export async function lastTurnOptions(store: Store, id: string): Promise<TurnOptions | undefined> {
  return (await findEntry(store, id, "turn_opened", { reverse: true }))?.options;
}

/** Brings `known` up to `lastSeq`, or starts from the last compaction. Nothing older is read. */
export async function replay(
  store: Store,
  record: Pick<ConversationRecord, "id" | "lastSeq" | "checkpointSeq">,
  known?: ConversationState,
): Promise<ConversationState> {
  const { id, lastSeq, checkpointSeq } = record;
  const state = known && known.lastSeq >= checkpointSeq && known.lastSeq <= lastSeq ? known : emptyState();
  if (state.lastSeq === lastSeq) return state;

  const after = Math.max(state.lastSeq, checkpointSeq - 1);
  const entries = await readLog(store, id, { after, before: lastSeq + 1 });
  const opening = entries.findLast((entry) => entry.type === "turn_opened");
  const { fromSeq = 0, toSeq = 0 } = opening?.replaces ?? {};
  const isUndone = toSeq > 0 || entries.some(({ type }) => type === "rewound");
  if (isUndone && state === known) return replay(store, record);
  for (const entry of entries) if (entry.seq < fromSeq || entry.seq > toSeq) state.apply(entry);
  return state;
}
