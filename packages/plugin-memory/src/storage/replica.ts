import type { TurnFeedEntry } from "@vellumai/plugin-api";
import { Corpus } from "../ranking/corpus.js";
import type { JournalEntry } from "./journal.js";
import { fromRow, type KeptMemory, rowsOf } from "./records.js";

/** Rough costs in the heap, for the cache's budget. */
const BYTES_PER_MEMORY = 400;
const BYTES_PER_CHARACTER = 3;

/** One owner's memories as this process knows them. It does no I/O. */
export class Replica {
  corpus = new Corpus<KeptMemory>();
  bytes = 0;
  /** The last journal entry that was applied; undefined to read the journal from its start. */
  journalKey: string | undefined;
  readonly conversations = new Set<string | null>();
  readonly forgotten = new Set<string>();
  readonly #mutedTurns = new Set<string | null>();
  readonly #journalled = new Set<string | null>();
  #arrivals: KeptMemory[] = [];

  /** Queues memories for `index`. */
  receive(memories: Iterable<KeptMemory>): void {
    for (const memory of memories) this.#arrivals.push(memory);
  }

  applyFeed(entry: TurnFeedEntry): void {
    if (entry.type === "turn") {
      this.receive(rowsOf(entry).map((row) => fromRow(row, null, entry.conversationId)));
    } else if (entry.type === "user_erased") {
      this.#arrivals = [];
      this.#replaceCorpus();
      this.#rereadJournal();
    } else if (entry.type === "conversation_deleted" || entry.type === "conversation_rewound") {
      const undone = entry.type === "conversation_rewound" ? new Set<string | null>(entry.turnIds) : null;
      if (this.#journalled.has(entry.conversationId)) this.#rereadJournal();
      this.#remove(({ tiedTo, turnId }) => tiedTo === entry.conversationId && (undone?.has(turnId) ?? true));
    }
  }

  applyJournal(key: string, { tiedTo, turnId, rows = [], forgotten = [], mutesTurn }: JournalEntry): void {
    this.journalKey = key;
    this.#journalled.add(tiedTo);
    this.receive(rows.map((row) => fromRow(row, key, tiedTo)));
    for (const id of forgotten) {
      this.forgotten.add(id);
      this.corpus.remove(id);
    }
    if (mutesTurn && turnId !== undefined) this.#mutedTurns.add(turnId);
  }

  /** Makes what has arrived searchable, in the order in which it was said. */
  index(): void {
    const { docs, byId } = this.corpus;
    if (docs.length > 2 * byId.size) {
      this.#arrivals = [...this.memories(), ...this.#arrivals];
      this.#replaceCorpus();
    }
    for (const memory of this.#arrivals.sort((a, b) => a.at - b.at)) {
      const isMuted = memory.journalKey === null && this.#mutedTurns.has(memory.turnId);
      if (isMuted || this.forgotten.has(memory.id) || this.corpus.byId.has(memory.id)) continue;
      this.corpus.add(memory);
      this.conversations.add(memory.conversationId);
      this.bytes += BYTES_PER_MEMORY + BYTES_PER_CHARACTER * memory.text.length;
    }
    this.#arrivals = [];
  }

  memories(): KeptMemory[] {
    return Array.from(this.corpus.byId.values(), ({ memory }) => memory);
  }

  #remove(matches: (memory: KeptMemory) => boolean): void {
    this.#arrivals = this.#arrivals.filter((memory) => !matches(memory));
    for (const { memory } of this.corpus.byId.values()) {
      if (matches(memory)) this.corpus.remove(memory.id);
    }
  }

  #replaceCorpus(): void {
    this.corpus = new Corpus();
    this.conversations.clear();
    this.bytes = 0;
  }

  /** The store decides which entries outlived a deletion or a rewind. Applying one twice changes nothing. */
  #rereadJournal(): void {
    this.journalKey = undefined;
    this.forgotten.clear();
    this.#mutedTurns.clear();
    this.#journalled.clear();
  }
}
