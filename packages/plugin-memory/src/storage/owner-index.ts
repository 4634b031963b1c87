import type { TurnFeedEntry } from "@vellumai/plugin-api";
import { Corpus } from "../ranking/corpus.js";
import { inSlice } from "../slices.js";
import { analysesIn, type Batch, BatchReader, encodeBatch, type StoredBatch } from "./batch.js";
import type { JournalEntry } from "./journal.js";
import { type IndexedMemory, recordsOf } from "./records.js";

/** Rough costs in memory, for the cache's budget. */
const BYTES_PER_MEMORY = 450;
const BYTES_PER_TERM = 12;
/** An index that is cut leaves up to this much of its limit free, so that it is seldom built again. */
const HEADROOM = 0.1;

const oldestFirst = (a: StoredBatch, b: StoredBatch): number => a.batch.startsAt - b.batch.startsAt;

/** Never less than it adds to an index, since base64 is longer than its text, and has over five characters a term. */
const mostBytesOf = ({ size, strings, analysis }: Batch): number =>
  BYTES_PER_MEMORY * size + strings.length + BYTES_PER_TERM * Math.ceil(analysis.length / 5);

/** One owner's memories as this process knows them. It does no I/O. */
export class OwnerIndex {
  readonly corpus: Corpus<IndexedMemory> = new Corpus();
  bytes = 0;
  /** How far the feed has been applied; undefined until the archive has been. */
  feedCursor: string | null | undefined;
  /** The last journal entry that was applied; undefined to read the journal from its start. */
  journalKey: string | undefined;
  /** Those whose words it may hold. */
  readonly conversations: Set<string | null> = new Set();
  /** Ids, by the conversation that the record is tied to. */
  readonly #forgotten = new Map<string | null, Set<string>>();
  readonly #mutedTurns = new Set<string | null>();
  /** The conversations that journal entries are tied to. */
  readonly #journalled = new Set<string | null>();
  #arrivals: StoredBatch[] = [];
  #arrivedBytes = 0;
  /** Batches that start before this time had no room. */
  #cutAt = Number.NEGATIVE_INFINITY;
  #leftOut = 0;
  #owesSweep = false;

  constructor(readonly maxBytes: number) {}

  /** It only grows, and removed memories still take room and slow a search. */
  get needsRebuilding(): boolean {
    return this.bytes > this.maxBytes || this.corpus.count > 2 * this.corpus.size;
  }

  applyTurns(batch: Batch): void {
    this.#queue({ batch, journalKey: null, tiedTo: batch.conversationId });
  }

  async applyFeed(entries: readonly TurnFeedEntry[]): Promise<void> {
    for (const entry of entries) {
      if (entry.type === "turn") {
        this.applyTurns(encodeBatch(entry.conversationId, recordsOf(entry)));
      } else if (entry.type === "user_erased") {
        await this.#remove(() => true);
        this.#rereadJournal();
      } else if (entry.type === "conversation_deleted" || entry.type === "conversation_rewound") {
        const { conversationId } = entry;
        const undone = entry.type === "conversation_rewound" ? new Set<string | null>(entry.turnIds) : null;
        await this.#remove(({ turnId }) => undone?.has(turnId) ?? true, conversationId);
        if (this.#journalled.has(conversationId)) this.#rereadJournal();
      }
    }
  }

  applyJournal(key: string, { tiedTo, turnId, packs = [], forgotten, mutesTurn }: JournalEntry): void {
    this.journalKey = key;
    this.#journalled.add(tiedTo);
    for (const batch of packs) this.#queue({ batch, journalKey: key, tiedTo });
    if (forgotten) {
      const ids = this.#forgotten.get(tiedTo) ?? new Set();
      this.#forgotten.set(tiedTo, ids);
      for (const id of forgotten) {
        ids.add(id);
        const memory = this.corpus.get(id);
        if (memory && this.#isUnwanted(memory)) this.corpus.remove(id);
      }
    }
    if (mutesTurn && turnId !== undefined) this.#mutedTurns.add(turnId);
    if (mutesTurn) this.#owesSweep = true;
  }

  /** Makes what has arrived searchable, and what was forgotten not. Gives how many memories had no room. */
  async settle(): Promise<number> {
    await (this.#owesSweep ? this.#remove((memory) => this.#isUnwanted(memory)) : this.#index());
    this.#owesSweep = false;
    const leftOut = this.#leftOut;
    this.#leftOut = 0;
    return leftOut;
  }

  /** Where there is no room for all, the oldest are left out. */
  #queue(stored: StoredBatch): void {
    if (stored.batch.startsAt < this.#cutAt) {
      this.#leftOut += stored.batch.size;
      return;
    }
    this.#arrivals.push(stored);
    this.#arrivedBytes += mostBytesOf(stored.batch);
    if (this.#arrivedBytes <= this.maxBytes * (1 - HEADROOM / 2)) return;
    this.#arrivals.sort(oldestFirst);
    while (this.#arrivedBytes > this.maxBytes * (1 - HEADROOM)) {
      const { batch } = this.#arrivals.shift() as StoredBatch;
      this.#arrivedBytes -= mostBytesOf(batch);
      this.#leftOut += batch.size;
      // An import may be dated in the future, which must not keep new turns out.
      this.#cutAt = Math.min(batch.startsAt, Date.now());
    }
  }

  async #index(): Promise<void> {
    this.#arrivedBytes = 0;
    for (const stored of this.#arrivals.splice(0).sort(oldestFirst)) {
      this.conversations.add(stored.tiedTo);
      await inSlice(() => this.#add(stored));
    }
  }

  #add(stored: StoredBatch): void {
    const reader = new BatchReader(stored);
    analysesIn(stored.batch).forEach((analysis, place) => {
      const memory = reader.memoryAt(place);
      if (this.#isUnwanted(memory) || this.corpus.docOf(memory.id)) return;
      this.corpus.add(memory, analysis, reader, place);
      this.bytes += BYTES_PER_MEMORY + reader.bytesAt(place) + BYTES_PER_TERM * analysis.terms.length;
    });
  }

  #isUnwanted(memory: IndexedMemory): boolean {
    const { tiedTo, journalKey } = memory;
    if (this.#forgotten.get(tiedTo)?.has(memory.id)) return true;
    // The record of a forgotten import is tied to no conversation.
    if (journalKey !== null) return this.#forgotten.get(null)?.has(memory.id) ?? false;
    return this.#journalled.has(tiedTo) && this.#mutedTurns.has(memory.turnId);
  }

  /** Removes the memories that match; given a conversation, only those tied to it. */
  async #remove(matches: (memory: IndexedMemory) => boolean, conversationId?: string): Promise<void> {
    await this.#index();
    for (const memory of this.corpus.memories(
      ({ tiedTo }) => conversationId === undefined || tiedTo === conversationId,
    )) {
      if (matches(memory)) this.corpus.remove(memory.id);
    }
  }

  /** The store decides which entries outlived a deletion or a rewind. */
  #rereadJournal(): void {
    this.journalKey = undefined;
    this.#forgotten.clear();
    this.#mutedTurns.clear();
    this.#journalled.clear();
  }
}
