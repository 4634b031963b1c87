import { parse, schemas } from "../input.js";
import type { ImportItem, ImportProgress } from "../types.js";
import { groupBy } from "./journal.js";
import { pack } from "./pack.js";
import { idOf, isOwnerGone, type Row } from "./records.js";
import type { Shelf } from "./shelf.js";
import type { Space } from "./space.js";

const BATCH_ITEMS = 500;
const BATCH_CHARACTERS = 1_000_000;

/** A bad item or a failing source rejects, after all that came before it has been stored. */
export async function importItems(
  space: Space,
  items: Iterable<ImportItem> | AsyncIterable<ImportItem>,
  onProgress?: (progress: ImportProgress) => void,
): Promise<ImportProgress> {
  const now = Date.now();
  const ties = new Map<string | null, string | null>([[null, null]]);
  let batch: Row[] = [];
  let characters = 0;
  let read = 0;
  let imported = 0;

  async function flush(): Promise<void> {
    if (batch.length === 0) return;
    const rows = batch;
    batch = [];
    characters = 0;
    imported += await store(space, rows, ties);
    onProgress?.({ imported, skipped: read - imported });
  }

  try {
    for await (const item of items) {
      const { text, speaker, at, conversationId } = parse(schemas.imported, item, `import item ${read + 1}`);
      read++;
      const id = idOf(conversationId, speaker ?? "user", at, text);
      batch.push({
        id,
        conversationId: conversationId ?? null,
        turnId: null,
        speaker: speaker ?? "user",
        at: at ?? now,
        text,
      });
      characters += text.length;
      if (batch.length >= BATCH_ITEMS || characters >= BATCH_CHARACTERS) await flush();
    }
  } finally {
    await flush();
  }
  return { imported, skipped: read - imported };
}

async function store(
  space: Space,
  rows: readonly Row[],
  ties: Map<string | null, string | null>,
): Promise<number> {
  const { count } = await space.change(async () => {
    const { corpus, forgotten } = space.replica;
    const unknown = rows.filter(({ id, text }) => /\S/.test(text) && !corpus.get(id) && !forgotten.has(id));
    const fresh = [...new Map(unknown.map((row) => [row.id, row])).values()];
    for (const { conversationId: label } of fresh) {
      if (label !== null && !ties.has(label)) {
        ties.set(label, (await canTie(space.shelf, label)) ? label : null);
      }
    }
    const packs = [...groupBy(fresh, (row) => row.conversationId)].map(([label, group]) =>
      pack(label, group),
    );
    const byTie = groupBy(packs, ({ conversationId }) => ties.get(conversationId) ?? null);
    return { entries: [...byTie].map(([tiedTo, packs]) => ({ tiedTo, packs })), count: fresh.length };
  });
  return count;
}

/** Whether the runtime has this conversation, and nobody else has spoken in it. */
async function canTie(shelf: Shelf, conversationId: string): Promise<boolean> {
  try {
    await shelf.host.store.write([{ key: "probe", value: true, conversationId }]);
  } catch (error) {
    if (isOwnerGone(error)) return false;
    throw error;
  }
  const { entries } = await shelf.host.turns({ conversationId });
  return entries.every((entry) => entry.type !== "turn" || shelf.owns(entry));
}
