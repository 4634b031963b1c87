import type { ConversationRewind, StoreWrite, TurnFeedEntry } from "@vellumai/plugin-api";
import { isOwnerGone, type KeptMemory, memoriesOf, type PackedTurn, pack } from "./records.js";
import { type Head, headIn, numbered, type Shelf } from "./shelf.js";

/** Turns of one conversation, packed so that a restart reads a few values instead of the whole feed. */
type Segment = { readonly conversationId: string; readonly turns: readonly PackedTurn[] };

export async function readArchive(shelf: Shelf): Promise<{ head: Head; memories: KeptMemory[] }> {
  const entries = await shelf.host.store.scan({ prefix: shelf.archive });
  const head = headIn(entries[0]?.key === shelf.archive ? entries.shift() : undefined);
  const segments = entries
    .map(({ value }) => value as Segment)
    .sort((a, b) => (a.turns[0]?.[1] ?? 0) - (b.turns[0]?.[1] ?? 0));
  const memories: KeptMemory[] = [];
  for (const { conversationId, turns } of segments) {
    for (const turn of turns) memories.push(...memoriesOf(conversationId, turn));
  }
  return { head, memories };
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
  const added = new Map<string, PackedTurn[]>();
  for (const entry of entries) {
    if (entry.type === "turn") {
      added.set(entry.conversationId, [...(added.get(entry.conversationId) ?? []), pack(entry)]);
    } else if (entry.type === "conversation_rewound") {
      await undo(shelf, entry, writes);
    } else if (entry.type === "conversation_deleted") {
      // The store erased these already, unless they were written just as the id came into use again.
      const leftovers = await shelf.host.store.scan({ prefix: shelf.archiveOf(entry.conversationId) });
      for (const { key } of leftovers) writes.set(key, { key, value: undefined });
    }
  }
  const segments = [...added].flatMap(([conversationId, turns]) => [
    shelf.put(numbered(shelf.archiveOf(conversationId), serial), { conversationId, turns }, conversationId),
    shelf.claim(conversationId),
  ]);
  return [...writes.values(), ...segments];
}

async function undo(
  shelf: Shelf,
  { conversationId, turnIds }: ConversationRewind,
  writes: Writes,
): Promise<void> {
  const { store } = shelf.host;
  const undone = new Set(turnIds);
  for (const stored of await store.scan({ prefix: shelf.archiveOf(conversationId) })) {
    const { key } = stored;
    const before = ((writes.get(key) ?? stored).value as Segment | undefined)?.turns ?? [];
    const turns = before.filter(([turnId]) => !undone.has(turnId));
    if (turns.length === before.length) continue;
    writes.set(
      key,
      turns.length > 0
        ? shelf.put(key, { conversationId, turns }, conversationId)
        : { key, value: undefined },
    );
  }
  for (const pointer of await store.scan({ prefix: shelf.undoOf(conversationId) })) {
    const [turnId, journalKey] = pointer.value as [string, string];
    if (!undone.has(turnId)) continue;
    for (const key of [pointer.key, journalKey]) writes.set(key, { key, value: undefined });
  }
}
