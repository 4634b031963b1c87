import type { StoreWrite } from "@vellumai/plugin-api";
import { type Pack, without } from "./pack.js";
import type { KeptMemory } from "./records.js";
import { type Head, numbered, type Shelf } from "./shelf.js";

/** What the feed does not hold: notes, imports, and what must not be remembered. */
export type JournalEntry = {
  /** The conversation that it is erased with. */
  readonly tiedTo: string | null;
  /** The turn that it is undone with. */
  readonly turnId?: string;
  readonly packs?: readonly Pack[];
  readonly forgotten?: readonly string[];
  /** The turn asked to forget something, so its words, which will repeat that thing, are not remembered. */
  readonly mutesTurn?: true;
};

export interface Change {
  readonly entries: readonly JournalEntry[];
  readonly writes?: readonly StoreWrite[];
}

/** False if anything of this owner's has changed since `head` was read. */
export function append(shelf: Shelf, head: Head, { entries, writes = [] }: Change): Promise<boolean> {
  let { serial } = head;
  const batch = new Map(writes.map((write) => [write.key, write]));
  for (const entry of entries) {
    const { tiedTo, turnId } = entry;
    const key = numbered(shelf.journal, ++serial);
    const puts = [shelf.put(key, entry, tiedTo)];
    if (tiedTo !== null && turnId !== undefined) {
      puts.push(
        shelf.put(numbered(shelf.undoOf(tiedTo), serial), [turnId, key], tiedTo),
        shelf.claim(tiedTo),
      );
    }
    for (const put of puts) batch.set(put.key, put);
  }
  return shelf.commit({ ...head, serial }, [...batch.values()]);
}

/** Records that these are forgotten, and erases their vectors and the text of notes and imports. */
export async function forgetting(shelf: Shelf, memories: readonly KeptMemory[]): Promise<Required<Change>> {
  const ids = new Set(memories.map(({ id }) => id));
  const writes: StoreWrite[] = [...ids].map((id) => ({ key: shelf.vectors + id, value: undefined }));
  for (const key of new Set(memories.map(({ journalKey }) => journalKey))) {
    const stored = key === null ? undefined : await shelf.host.store.get(key);
    if (!stored) continue;
    const entry = stored.value as JournalEntry;
    const packs =
      entry.packs?.map((pack) => without(pack, ({ id }) => ids.has(id))).filter((pack) => pack.size > 0) ??
      [];
    writes.push({ ...shelf.put(stored.key, { ...entry, packs }, entry.tiedTo), ifVersion: stored.version });
  }
  // An import can come again after its conversation is deleted, so its record lasts as long as the user.
  const groups = groupBy(memories, ({ turnId, tiedTo }) => (turnId === null ? null : tiedTo));
  return {
    writes,
    entries: [...groups].map(([tiedTo, group]) => ({ tiedTo, forgotten: group.map(({ id }) => id) })),
  };
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
