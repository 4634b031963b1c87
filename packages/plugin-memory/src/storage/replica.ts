import type { TurnFeedEntry } from "@vellumai/plugin-api";
import { Corpus } from "../ranking/corpus.js";
import type { JournalEntry } from "./journal.js";
import { fromRow, type KeptMemory, memoriesOf, pack } from "./records.js";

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
  #hasReread = false;

  /** Queues memories for `index`. */
  receive(memories: Iterable<KeptMemory>): void {
    for (const memory of memories) this.#arrivals.push(memory);
  }

  applyFeed(entry: TurnFeedEntry): void {
    if (entry.type === "turn") {
      this.receive(memoriesOf(entry.conversationId, pack(entry)));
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
    const unknown = this.#hasReread ? rows.filter(([id]) => !this.corpus.get(id)) : rows;
    this.receive(unknown.map((row) => fromRow(row, key, tiedTo)));
    for (const id of forgotten) {
      this.forgotten.add(id);
      if (this.corpus.size > 0) this.corpus.remove(this.corpus.get(id));
    }
    if (mutesTurn && turnId !== undefined) this.#mutedTurns.add(turnId);
  }

  /** Makes what has arrived searchable, in the order in which it was said. */
  index(): void {
    if (this.corpus.docs.length > 2 * this.corpus.size) {
      this.#arrivals = [...this.memories(), ...this.#arrivals];
      this.#replaceCorpus();
    }
    for (const memory of this.#arrivals.sort((a, b) => a.at - b.at)) {
      const isMuted =
        this.#mutedTurns.size > 0 && memory.journalKey === null && this.#mutedTurns.has(memory.turnId);
      if (isMuted || (this.forgotten.size > 0 && this.forgotten.has(memory.id))) continue;
      this.corpus.add(memory);
      this.conversations.add(memory.conversationId);
      this.bytes += BYTES_PER_MEMORY + BYTES_PER_CHARACTER * memory.text.length;
    }
    this.#arrivals = [];
  }

  memories(): KeptMemory[] {
    return this.corpus.docs.flatMap((doc) => doc?.memory ?? []);
  }

  #remove(matches: (memory: KeptMemory) => boolean): void {
    this.#arrivals = this.#arrivals.filter((memory) => !matches(memory));
    for (const doc of this.corpus.docs) {
      if (doc && matches(doc.memory)) this.corpus.remove(doc);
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
    this.#hasReread = true;
    this.forgotten.clear();
    this.#mutedTurns.clear();
    this.#journalled.clear();
  }
}
