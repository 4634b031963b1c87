import { setImmediate } from "node:timers/promises";
import { Mutex } from "async-mutex";
import { parse, schemas } from "../input.js";
import type { ImportItem, ImportProgress } from "../types.js";
import { encodeBatch, recordsIn } from "./batch.js";
import { IdSet } from "./id-set.js";
import { append, groupBy, type JournalEntry } from "./journal.js";
import type { OwnerStore } from "./owner-store.js";
import { idOf, isOwnerGone, type MemoryRecord } from "./records.js";

const BATCH_ITEMS = 500;
const BATCH_CHARACTERS = 200_000;

/** Streams items into one owner's journal. It holds only ids, and builds no index. */
export class Importer {
  readonly #store: OwnerStore;
  readonly #mutex = new Mutex();
  /** What was imported or forgotten, up to `#journalKey`. */
  #known = new IdSet();
  #journalKey: string | undefined;
  #feedCursor: string | null | undefined;

  constructor(store: OwnerStore) {
    this.#store = store;
  }

  /** A bad item or a failing source rejects, after all that came before it has been stored. */
  async import(
    items: Iterable<ImportItem> | AsyncIterable<ImportItem>,
    onProgress?: (progress: ImportProgress) => void,
  ): Promise<ImportProgress> {
    const now = Date.now();
    const pending: MemoryRecord[] = [];
    let characters = 0;
    let read = 0;
    let imported = 0;

    const flush = async (): Promise<void> => {
      if (pending.length === 0) return;
      const records = pending.splice(0);
      characters = 0;
      imported += await this.#mutex.runExclusive(() => this.#save(records));
      onProgress?.({ imported, skipped: read - imported });
      // A store may answer without ever returning to the event loop.
      await setImmediate();
    };

    try {
      for await (const item of items) {
        pending.push(toRecord(item, read + 1, now));
        read++;
        characters += item.text.length;
        if (pending.length >= BATCH_ITEMS || characters >= BATCH_CHARACTERS) await flush();
      }
    } finally {
      await flush();
    }
    return { imported, skipped: read - imported };
  }

  /** Gives how many of the records were new. */
  async #save(records: readonly MemoryRecord[]): Promise<number> {
    const spoken = [...new Map(records.map((record) => [record.id, record])).values()].filter(({ text }) =>
      /\S/.test(text),
    );
    for (;;) {
      const head = await this.#store.head();
      await this.#catchUp();
      const fresh = spoken.filter(({ id }) => !this.#known.has(id));
      if (fresh.length === 0) return 0;
      if (await append(this.#store, head, { entries: await this.#entriesFor(fresh) })) return fresh.length;
    }
  }

  async #catchUp(): Promise<void> {
    const store = this.#store;
    if (this.#feedCursor === undefined) this.#feedCursor = (await store.host.turns({ fromEnd: true })).cursor;
    for (let more = true; more; ) {
      const page = await store.feed(this.#feedCursor);
      // What a deletion took away may be imported again.
      if (page.entries.some(({ type }) => type === "conversation_deleted" || type === "user_erased")) {
        this.#known = new IdSet();
        this.#journalKey = undefined;
      }
      this.#feedCursor = page.cursor;
      more = page.isFull;
    }
    for await (const { key, value } of store.scan(store.journal, this.#journalKey)) {
      const { packs = [], forgotten = [] } = value as JournalEntry;
      for (const id of [...packs.flatMap(recordsIn).map(({ id }) => id), ...forgotten]) this.#known.add(id);
      this.#journalKey = key;
    }
  }

  async #entriesFor(records: readonly MemoryRecord[]): Promise<JournalEntry[]> {
    const batches = [...groupBy(records, (record) => record.conversationId)].map(([label, group]) =>
      encodeBatch(label, group),
    );
    const tied = new Set<string | null>();
    for (const { conversationId } of batches) {
      if (conversationId !== null && (await this.#canTie(conversationId))) tied.add(conversationId);
    }
    const byTie = groupBy(batches, ({ conversationId }) =>
      tied.has(conversationId) ? conversationId : null,
    );
    return [...byTie].map(([tiedTo, packs]) => ({ tiedTo, packs }));
  }

  /** Whether the runtime has this conversation, and nobody else has spoken in it. */
  async #canTie(conversationId: string): Promise<boolean> {
    const store = this.#store;
    await setImmediate();
    try {
      await store.values.write([{ key: "probe", value: true, conversationId }]);
    } catch (error) {
      if (isOwnerGone(error)) return false;
      throw error;
    }
    const { entries } = await store.host.turns({ conversationId });
    return entries.every((entry) => entry.type !== "turn" || store.owns(entry));
  }
}

function toRecord(item: ImportItem, number: number, now: number): MemoryRecord {
  const { text, speaker, at, conversationId } = parse(schemas.imported, item, `import item ${number}`);
  return {
    id: idOf(conversationId, speaker ?? "user", at, text),
    conversationId: conversationId ?? null,
    turnId: null,
    speaker: speaker ?? "user",
    at: at ?? now,
    text,
  };
}
