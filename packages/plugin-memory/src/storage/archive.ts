import type { ConversationRewind, StoreWrite, TurnFeedEntry } from "@vellumai/plugin-api";
import { type Pack, pack, without } from "./pack.js";
import { isOwnerGone, type Row, rowsOf } from "./records.js";
import { type Head, headIn, numbered, type Shelf } from "./shelf.js";

/** The archive holds turns packed by conversation, so that a restart need not read the whole feed. */
export async function readArchive(shelf: Shelf): Promise<{ head: Head; packs: Pack[] }> {
  const entries = await shelf.host.store.scan({ prefix: shelf.archive });
  const head = headIn(entries[0]?.key === shelf.archive ? entries.shift() : undefined);
  return { head, packs: entries.map(({ value }) => value as Pack) };
}

/**
 * Brings the archive to the end of the feed, and applies each rewind to the store exactly once. Any number
 * of processes may run it at once. It reads again after every write, to catch a deletion that raced it.
 */
export async function updateArchive(shelf: Shelf, signal?: AbortSignal): Promise<void> {
  let refused: { cursor: string | null; size: number } | undefined;
  while (!signal?.aborted) {
    const head = await shelf.head();
    const { entries, cursor } = await shelf.feed(head.cursor);
    // The same page refused twice: it is the owner that is gone, not just one conversation.
    if (cursor === head.cursor || (refused?.cursor === cursor && refused.size === entries.length)) return;
    const serial = head.serial + 1;
    try {
      await shelf.commit({ ...head, cursor, serial }, await writesFor(shelf, entries, serial));
    } catch (error) {
      if (!isOwnerGone(error)) throw error;
      refused = { cursor, size: entries.length };
    }
  }
}

/** By key, so that a later entry's write replaces an earlier one's. */
type Writes = Map<string, StoreWrite>;

async function writesFor(
  shelf: Shelf,
  entries: readonly TurnFeedEntry[],
  serial: number,
): Promise<StoreWrite[]> {
  const writes: Writes = new Map();
  const added = new Map<string, Row[]>();
  for (const entry of entries) {
    if (entry.type === "turn") {
      added.set(entry.conversationId, [...(added.get(entry.conversationId) ?? []), ...rowsOf(entry)]);
    } else if (entry.type === "conversation_rewound") {
      await undo(shelf, entry, writes);
    } else if (entry.type === "conversation_deleted") {
      // The store erased these already, unless they were written just as the id came into use again.
      const leftovers = await shelf.host.store.scan({ prefix: shelf.archiveOf(entry.conversationId) });
      for (const { key } of leftovers) writes.set(key, { key, value: undefined });
    }
  }
  const packs = [...added].flatMap(([conversationId, rows]) => [
    shelf.put(numbered(shelf.archiveOf(conversationId), serial), pack(conversationId, rows), conversationId),
    shelf.claim(conversationId),
  ]);
  return [...writes.values(), ...packs];
}

async function undo(
  shelf: Shelf,
  { conversationId, turnIds }: ConversationRewind,
  writes: Writes,
): Promise<void> {
  const { store } = shelf.host;
  const undone = new Set<string | null>(turnIds);
  for (const stored of await store.scan({ prefix: shelf.archiveOf(conversationId) })) {
    const { key } = stored;
    const before = (writes.get(key) ?? stored).value as Pack | undefined;
    const after = before && without(before, ({ turnId }) => undone.has(turnId));
    if (after === before) continue;
    writes.set(key, after?.size ? shelf.put(key, after, conversationId) : { key, value: undefined });
  }
  for (const pointer of await store.scan({ prefix: shelf.undoOf(conversationId) })) {
    const [turnId, journalKey] = pointer.value as [string, string];
    if (!undone.has(turnId)) continue;
    for (const key of [pointer.key, journalKey]) writes.set(key, { key, value: undefined });
  }
}
