import type { ConversationRewind, StoreWrite, TurnFeedEntry } from "@vellumai/plugin-api";
import { type Batch, encodeBatch, without } from "./batch.js";
import { numbered, type OwnerStore } from "./owner-store.js";
import { isOwnerGone, type MemoryRecord, recordsOf } from "./records.js";

/**
 * The archive holds turns in batches by conversation, so that a restart need not read the whole feed.
 * This brings it to the end of the feed, and applies each rewind to the store exactly once. Any number
 * of processes may run it at once. It reads again after every write, to catch a deletion that raced it.
 */
export async function updateArchive(store: OwnerStore, signal?: AbortSignal): Promise<void> {
  let refused: { cursor: string | null; size: number } | undefined;
  while (!signal?.aborted) {
    const head = await store.head();
    const { entries, cursor } = await store.feed(head.cursor);
    // The same page refused twice: it is the owner that is gone, not just one conversation.
    if (cursor === head.cursor || (refused?.cursor === cursor && refused.size === entries.length)) return;
    const serial = head.serial + 1;
    try {
      await store.commit({ ...head, cursor, serial }, await writesFor(store, entries, serial));
    } catch (error) {
      if (!isOwnerGone(error)) throw error;
      refused = { cursor, size: entries.length };
    }
  }
}

/** By key, so that a later entry's write replaces an earlier one's. */
type Writes = Map<string, StoreWrite>;

async function writesFor(
  store: OwnerStore,
  entries: readonly TurnFeedEntry[],
  serial: number,
): Promise<StoreWrite[]> {
  const writes: Writes = new Map();
  const added = new Map<string, MemoryRecord[]>();
  for (const entry of entries) {
    if (entry.type === "turn") {
      added.set(entry.conversationId, [...(added.get(entry.conversationId) ?? []), ...recordsOf(entry)]);
    } else if (entry.type === "conversation_rewound") {
      await undo(store, entry, serial, writes);
    } else if (entry.type === "conversation_deleted") {
      // The store erased these already, unless they were written just as the id came into use again.
      const leftovers = await store.values.scan({ prefix: store.archiveOf(entry.conversationId) });
      for (const { key } of leftovers) writes.set(key, { key, value: undefined });
    }
  }
  const batches = [...added].flatMap(([conversationId, records]) => [
    store.put(
      numbered(store.archiveOf(conversationId), serial),
      encodeBatch(conversationId, records),
      conversationId,
    ),
    store.claim(conversationId),
  ]);
  return [...writes.values(), ...batches];
}

async function undo(
  store: OwnerStore,
  { conversationId, turnIds }: ConversationRewind,
  serial: number,
  writes: Writes,
): Promise<void> {
  const undone = new Set<string | null>(turnIds);
  const erase = (key: string): void => void writes.set(key, { key, value: undefined });
  for (const { key, value } of await store.values.scan({ prefix: store.archiveOf(conversationId) })) {
    const heir = `${key.split("+")[0]}+${serial}`;
    const before = (writes.has(key) ? writes.get(heir)?.value : value) as Batch | undefined;
    const after = before && without(before, ({ turnId }) => undone.has(turnId));
    if (after === before) continue;
    // What is left gets a new key, because a deletion is what makes a store clean its files.
    erase(key);
    writes.set(heir, after?.size ? store.put(heir, after, conversationId) : { key: heir, value: undefined });
  }
  for (const pointer of await store.values.scan({ prefix: store.undoOf(conversationId) })) {
    const [turnId, target] = pointer.value as [string, string];
    if (undone.has(turnId)) for (const key of [pointer.key, target]) erase(key);
  }
}
