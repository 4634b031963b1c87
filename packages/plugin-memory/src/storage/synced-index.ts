import { Mutex } from "async-mutex";
import type { Background } from "../background.js";
import { updateArchive } from "./archive.js";
import type { Batch } from "./batch.js";
import { append, type Change, type JournalEntry } from "./journal.js";
import { OwnerIndex } from "./owner-index.js";
import type { OwnerStore } from "./owner-store.js";

/** Until there are this many, turns are read from the feed alone, which costs no write. */
const TURNS_PER_ARCHIVE = 64;
const ARCHIVE_PAGE = 500;

/** Keeps one owner's index in step with the store. The store is the truth, so this can be dropped at any time. */
export class SyncedIndex {
  index: OwnerIndex;
  readonly #mutex = new Mutex();
  #unarchived = 0;
  #isArchiving = false;
  #owesUndo = false;

  constructor(
    readonly store: OwnerStore,
    private readonly background: Background,
    maxBytes: number,
  ) {
    this.index = new OwnerIndex(maxBytes);
  }

  /** Takes in all that any process committed before this call. It usually costs two reads. */
  refresh(): Promise<void> {
    return this.#mutex.runExclusive(() => this.#catchUp());
  }

  /** Stores what `plan` makes of the current index, planning again if another writer came first. */
  change<Planned extends Change>(plan: (index: OwnerIndex) => Planned | Promise<Planned>): Promise<Planned> {
    return this.#mutex.runExclusive(async () => {
      for (;;) {
        const head = await this.store.head();
        await this.#catchUp();
        const planned = await plan(this.index);
        if (planned.entries.length === 0 || (await append(this.store, head, planned))) return planned;
      }
    });
  }

  async #catchUp(): Promise<void> {
    await this.#update(this.index);
    if (this.index.needsRebuilding) this.index = await this.#update(new OwnerIndex(this.index.maxBytes));
    if (this.#unarchived >= TURNS_PER_ARCHIVE && !this.#isArchiving) this.#archive();
  }

  async #update(index: OwnerIndex): Promise<OwnerIndex> {
    const { store } = this;
    if (index.feedCursor === undefined) {
      // Whatever is archived after the head is read comes again in the feed, which also undoes it if need be.
      const { cursor } = await store.head();
      for await (const { value } of store.scan(store.archive, store.archive, ARCHIVE_PAGE))
        index.applyTurns(value as Batch);
      index.feedCursor = cursor;
    }
    for (let more = true; more; ) {
      const page = await store.feed(index.feedCursor);
      await index.applyFeed(page.entries);
      this.#owesUndo ||= page.entries.some(({ type }) => type === "conversation_rewound");
      this.#unarchived += page.entries.length;
      index.feedCursor = page.cursor;
      more = page.isFull;
    }
    // Undone notes leave the journal before it is read, and before a turn with the same id can add to it.
    if (this.#owesUndo) await updateArchive(store);
    this.#owesUndo = false;
    for await (const { key, value } of store.scan(store.journal, index.journalKey)) {
      index.applyJournal(key, value as JournalEntry);
    }
    const leftOut = await index.settle();
    if (leftOut > 0) {
      this.background.logger.warn({ leftOut }, "A user's oldest memories are left out (maxUserBytes).");
    }
    return index;
  }

  #archive(): void {
    this.#unarchived = 0;
    this.#isArchiving = true;
    void this.background.run("archive turns", async (signal) => {
      await updateArchive(this.store, signal).finally(() => {
        this.#isArchiving = false;
      });
    });
  }
}
