import type { TurnFeedEntry } from "@vellumai/plugin-api";
import { Corpus } from "../ranking/corpus.js";
import { analyze } from "../text/analyze.js";
import type { JournalEntry } from "./journal.js";
import { type Pack, pack, type Source, termsIn, unpack } from "./pack.js";
import { type KeptMemory, rowsOf } from "./records.js";

/** Rough costs in memory, for the cache's budget. */
const BYTES_PER_MEMORY = 300;
const BYTES_PER_TERM = 12;

/** One owner's memories as this process knows them. It does no I/O. */
export class Replica {
  corpus = new Corpus<KeptMemory>();
  bytes = 0;
  /** The last journal entry that was applied; undefined to read the journal from its start. */
  journalKey: string | undefined;
  /** Those whose words it may hold. */
  readonly conversations = new Set<string | null>();
  readonly forgotten = new Set<string>();
  readonly #mutedTurns = new Set<string | null>();
  /** The conversations that journal entries are tied to. */
  readonly #journalled = new Set<string | null>();
  #hasReread = false;
  #arrivals: Source[] = [];
  #owesSweep = false;

  applyTurns(turns: Pack): void {
    this.#arrivals.push({ pack: turns, journalKey: null, tiedTo: turns.conversationId });
  }

  applyFeed(entry: TurnFeedEntry): void {
    if (entry.type === "turn") {
      this.applyTurns(pack(entry.conversationId, rowsOf(entry)));
    } else if (entry.type === "user_erased") {
      this.#remove(() => true);
      this.#rereadJournal();
    } else if (entry.type === "conversation_deleted" || entry.type === "conversation_rewound") {
      const { conversationId } = entry;
      const undone = entry.type === "conversation_rewound" ? new Set<string | null>(entry.turnIds) : null;
      this.#remove((memory) => memory.tiedTo === conversationId && (undone?.has(memory.turnId) ?? true));
      if (this.#journalled.has(conversationId)) this.#rereadJournal();
    }
  }

  applyJournal(key: string, { tiedTo, turnId, packs = [], forgotten, mutesTurn }: JournalEntry): void {
    this.journalKey = key;
    this.#journalled.add(tiedTo);
    for (const pack of packs) this.#arrivals.push({ pack, journalKey: key, tiedTo });
    for (const id of forgotten ?? []) this.forgotten.add(id);
    if (mutesTurn && turnId !== undefined) this.#mutedTurns.add(turnId);
    if (forgotten || mutesTurn) this.#owesSweep = true;
  }

  /** Makes what has arrived searchable, and what was forgotten not. */
  settle(): void {
    if (this.#owesSweep) this.#remove((memory) => this.#isUnwanted(memory));
    this.#owesSweep = false;
    this.#index();
    if (this.corpus.docs.length > 2 * this.corpus.size) this.#closeHoles();
  }

  memories(): KeptMemory[] {
    return this.corpus.docs.flatMap((doc) => doc?.memory ?? []);
  }

  #index(): void {
    const sources = this.#arrivals.splice(0).sort((a, b) => a.pack.startsAt - b.pack.startsAt);
    this.corpus.postings.reserve(sources.reduce((sum, { pack }) => sum + termsIn(pack), 0));
    for (const source of sources) {
      this.conversations.add(source.tiedTo);
      unpack(source, this.#add);
    }
  }

  readonly #add: Corpus<KeptMemory>["add"] = (memory, traits, terms, from = 0, to = terms.length) => {
    if (this.#isUnwanted(memory) || (this.#hasReread && this.corpus.get(memory.id))) return;
    this.corpus.add(memory, traits, terms, from, to);
    this.bytes += BYTES_PER_MEMORY + memory.bytes + BYTES_PER_TERM * (to - from);
  };

  #isUnwanted(memory: KeptMemory): boolean {
    // Sizes first, because reading an id costs decoding it.
    if (this.forgotten.size > 0 && this.forgotten.has(memory.id)) return true;
    return this.#mutedTurns.size > 0 && memory.journalKey === null && this.#mutedTurns.has(memory.turnId);
  }

  #remove(matches: (memory: KeptMemory) => boolean): void {
    this.#index();
    for (const doc of this.corpus.docs) {
      if (doc && matches(doc.memory)) this.corpus.remove(doc);
    }
  }

  #closeHoles(): void {
    const memories = this.memories();
    this.corpus = new Corpus();
    this.bytes = 0;
    for (const memory of memories) {
      const { traits, terms } = analyze(memory.text);
      this.#add(memory, traits, terms);
    }
  }

  /** The store decides which entries outlived a deletion or a rewind. */
  #rereadJournal(): void {
    this.#hasReread ||= this.journalKey !== undefined;
    this.journalKey = undefined;
    this.forgotten.clear();
    this.#mutedTurns.clear();
    this.#journalled.clear();
  }
}
