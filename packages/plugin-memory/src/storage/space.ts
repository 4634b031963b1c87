import type { Background } from "../background.js";
import { readArchive, updateArchive } from "./archive.js";
import { append, type Change, type JournalEntry } from "./journal.js";
import { Replica } from "./replica.js";
import type { Shelf } from "./shelf.js";

/** Until there are this many, turns are read from the feed alone, which costs no write. */
const TURNS_PER_ARCHIVE = 64;

/** Keeps one owner's replica in step with the store. The store is the truth, so a space can be dropped at any time. */
export class Space {
  readonly replica = new Replica();
  readonly #background: Background;
  /** Undefined until the archive has been read. */
  #cursor: string | null | undefined;
  #unarchived = 0;
  #isArchiving = false;
  #owesUndo = false;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly shelf: Shelf,
    background: Background,
  ) {
    this.#background = background;
  }

  /** Takes in all that any process committed before this call. It usually costs two reads. */
  refresh(): Promise<void> {
    return this.#inTurn(() => this.#catchUp());
  }

  /** Stores what `plan` makes of the current replica, planning again if another writer came first. */
  change<Planned extends Change>(plan: () => Planned | Promise<Planned>): Promise<Planned> {
    return this.#inTurn(async () => {
      for (;;) {
        const head = await this.shelf.head();
        await this.#catchUp();
        const planned = await plan();
        if (planned.entries.length === 0 || (await append(this.shelf, head, planned))) return planned;
      }
    });
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #catchUp(): Promise<void> {
    const { shelf, replica } = this;
    if (this.#cursor === undefined) {
      const { head, packs } = await readArchive(shelf);
      for (const pack of packs) replica.applyTurns(pack);
      this.#cursor = head.cursor;
    }
    for (let more = true; more; ) {
      const page = await shelf.feed(this.#cursor);
      for (const entry of page.entries) replica.applyFeed(entry);
      this.#owesUndo ||= page.entries.some(({ type }) => type === "conversation_rewound");
      this.#unarchived += page.entries.length;
      this.#cursor = page.cursor;
      more = page.isFull;
    }
    // Undone notes leave the journal before it is read, and before a turn with the same id can add to it.
    if (this.#owesUndo) await updateArchive(shelf);
    this.#owesUndo = false;
    for (const { key, value } of await shelf.host.store.scan({
      prefix: shelf.journal,
      after: replica.journalKey,
    })) {
      replica.applyJournal(key, value as JournalEntry);
    }
    replica.settle();
    if (this.#unarchived >= TURNS_PER_ARCHIVE && !this.#isArchiving) this.#archive();
  }

  #archive(): void {
    this.#unarchived = 0;
    this.#isArchiving = true;
    this.#background.run("archive turns", async (signal) => {
      await updateArchive(this.shelf, signal).finally(() => {
        this.#isArchiving = false;
      });
    });
  }
}
