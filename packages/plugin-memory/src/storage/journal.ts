import type { StoreWrite } from "@vellumai/plugin-api";
import { type Batch, without } from "./batch.js";
import { type Head, numbered, type OwnerStore } from "./owner-store.js";
import type { IndexedMemory } from "./records.js";

/** What the feed does not hold: notes, imports, and what must not be remembered. */
export type JournalEntry = {
  /** The conversation that it is erased with. */
  readonly tiedTo: string | null;
  /** The turn that it is undone with. */
  readonly turnId?: string;
  readonly packs?: readonly Batch[];
  readonly forgotten?: readonly string[];
  /** The turn asked to forget something, so its words, which will repeat that thing, are not remembered. */
  readonly mutesTurn?: true;
};

export interface Change {
  readonly entries: readonly JournalEntry[];
  readonly writes?: readonly StoreWrite[];
}

/** False if anything of this owner's has changed since `head` was read. */
export function append(store: OwnerStore, head: Head, { entries, writes = [] }: Change): Promise<boolean> {
  let { serial } = head;
  const batch = new Map(writes.map((write) => [write.key, write]));
  for (const entry of entries) {
    const { tiedTo, turnId } = entry;
    const key = numbered(store.journal, ++serial);
    for (const put of store.putWithTurn(key, entry, tiedTo, turnId)) batch.set(put.key, put);
  }
  return store.commit({ ...head, serial }, [...batch.values()]);
}

/** Records that these are forgotten, and erases their vectors and the text of notes and imports. */
export async function forgetting(
  store: OwnerStore,
  memories: readonly IndexedMemory[],
): Promise<Required<Change>> {
  const ids = new Set(memories.map(({ id }) => id));
  const writes: StoreWrite[] = [...ids].map((id) => ({ key: store.vectors + id, value: undefined }));
  for (const key of new Set(memories.map(({ journalKey }) => journalKey))) {
    const stored = key === null ? undefined : await store.values.get(key);
    if (!stored) continue;
    const entry = stored.value as JournalEntry;
    const packs =
      entry.packs
        ?.map((batch) => without(batch, ({ id }) => ids.has(id)))
        .filter((batch) => batch.size > 0) ?? [];
    writes.push({ ...store.put(stored.key, { ...entry, packs }, entry.tiedTo), ifVersion: stored.version });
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
