import { analyzeWords, LANGUAGE_SHIFT } from "../text/analyze.js";
import { clockTime, utcOffset } from "../text/dates.js";
import { HASH_SEED, hashOn } from "../text/terms.js";
import type { Memory } from "../types.js";
import { Column } from "./column.js";
import { HashTable } from "./hash-table.js";
import { Postings } from "./postings.js";

/** Speakers that are parts in a conversation, so a query that uses the word names nobody. */
const ROLES = new Set(["user", "assistant", "note"]);
const EPISODE_GAP_MS = 6 * 3_600_000;
const EPISODE_SIZE = 50;
/** The most messages in a remark, and the most terms in one of several. */
const REMARK_SIZE = 8;
const REMARK_LENGTH = 40;
/** A very long reply must not count against all the memories around it. */
const MAX_BYTES = 300;

/** A memory's number in its corpus. They start at 1, and 0 stands for none. */
export type Doc = number;

/** A message of the remark that is so many places after a memory's, or 0. Place 0 is the memory itself. */
export type Passage = (place: number) => Doc;
/** How many remarks a passage has on each side. */
export const REACH = 4;

/** Keeps memories in their stored form, and makes an object of one only when it is asked for. */
export interface Source<Item extends Memory> {
  /** The conversation that they are erased with. */
  readonly tiedTo?: string | null;
  memoryAt(place: number): Item;
  /** The size of its text in UTF-8. */
  bytesAt(place: number): number;
}

/** As `analyze` gives it, or as it was stored. */
export type Analysis = { readonly terms: ArrayLike<number>; readonly traits: number };

let versions = 0;

/**
 * An inverted index that only grows: a removed memory leaves a hole, which its postings still point to.
 * It is held in columns, since an object for each memory of each user makes for long garbage collections.
 */
export class Corpus<Item extends Memory = Memory> {
  readonly postings: Postings = new Postings();
  /** The speakers whose name has a term. */
  readonly names = new Map<number, string[]>();
  /** An episode is one sitting of a conversation, and has the number of its first memory. A hole has none. */
  readonly episode: Column = new Column();
  /** A speaker's run of short messages is matched as one remark, which has the number of the first. */
  readonly remark: Column = new Column();
  /** Its remark's place in the episode, from 0. */
  readonly position: Column = new Column();
  readonly previous: Column = new Column();
  readonly next: Column = new Column();
  readonly traits: Column = new Column();
  readonly bytes: Column = new Column();
  /** The percentage of its terms that are new to the episode. */
  readonly freshness: Column = new Column();
  readonly speaker: string[] = [""];
  readonly at: number[] = [0];
  // By a remark's number.
  readonly remarkLength: Column = new Column();
  /** Counting no message for more than `MAX_BYTES`. */
  readonly remarkBytes: Column = new Column();
  readonly remarkTraits: Column = new Column();
  readonly utcOffset: number = utcOffset();
  /** Not counting holes. */
  size = 0;
  remarks = 0;
  totalLength = 0;
  /** One bit for each language but English that a memory may be in. */
  languages = 0;
  newestAt: number = Number.NEGATIVE_INFINITY;
  /** Changes when a memory is removed. No other corpus has the same. */
  version: number = ++versions;
  readonly #times: number[] = [0];
  readonly #sources: (Source<Item> | undefined)[] = [undefined];
  readonly #places = new Column();
  readonly #byId = new HashTable();
  readonly #speakers = new Set<string>();
  readonly #lastOfConversation = new Map<string | null, Doc>();

  /** With the holes. */
  get count(): number {
    return this.#byId.count;
  }

  docOf(id: string): Doc {
    return this.#byId.find(hashOn(HASH_SEED, id), (doc) => this.memoryOf(doc)?.id === id);
  }

  /** A new object each time; undefined for a hole. */
  memoryOf(doc: Doc): Item | undefined {
    return this.#sources[doc]?.memoryAt(this.#places.get(doc));
  }

  get(id: string): Item | undefined {
    return this.memoryOf(this.docOf(id));
  }

  /** In the order of their adding. Passing over a source costs far less than reading its memories. */
  *memories(isWanted?: (source: Source<Item>) => boolean): Generator<Item> {
    for (let doc = 1; doc <= this.count; doc++) {
      const source = this.#sources[doc];
      if (source && (isWanted?.(source) ?? true)) yield source.memoryAt(this.#places.get(doc));
    }
  }

  /** By `clockTime`. */
  timeOf(doc: Doc): number {
    return this.#times[doc] as number;
  }

  passageOf(doc: Doc): Passage {
    const docs: Doc[] = Array(2 * REACH + 1).fill(doc);
    for (let step = 1; step <= REACH; step++) {
      docs[REACH - step] = this.#leaveRemark(docs[REACH - step + 1] as Doc, this.previous);
      docs[REACH + step] = this.#leaveRemark(docs[REACH + step - 1] as Doc, this.next);
    }
    return (place) => docs[REACH + place] as Doc;
  }

  /** Adds the messages of its remark, and of `reach` remarks on each side, to `docs`. */
  messagesAround(doc: Doc, reach: number, docs: Set<Doc> = new Set()): Set<Doc> {
    for (const side of [this.previous, this.next]) {
      let end = doc;
      for (let step = 0; step <= reach; step++) end = this.#leaveRemark(end, side);
      for (let other = doc; other !== end; other = side.get(other)) docs.add(other);
    }
    return docs;
  }

  /** `memory` is the one at that place of the source. Its id must be new. */
  add(memory: Item, { terms, traits }: Analysis, source: Source<Item>, place: number): void {
    const { id, conversationId, speaker, at } = memory;
    const doc = this.#byId.add(hashOn(HASH_SEED, id), (other) => !this.#sources[other]);
    const last = conversationId === null ? 0 : (this.#lastOfConversation.get(conversationId) ?? 0);
    const previous = Math.abs(at - (this.at[last] as number)) < EPISODE_GAP_MS ? last : 0;
    const open = this.remark.get(previous);
    const goesOn =
      previous > 0 &&
      this.speaker[previous] === speaker &&
      doc - open < REMARK_SIZE &&
      this.remarkLength.get(open) + terms.length <= REMARK_LENGTH;
    const remark = goesOn ? open : doc;
    const position = previous && (this.position.get(previous) + Number(!goesOn)) % EPISODE_SIZE;
    this.episode.set(doc, goesOn || position > 0 ? this.episode.get(previous) : doc);
    this.remark.set(doc, remark);
    this.position.set(doc, position);
    this.#link(previous, doc);
    this.traits.set(doc, traits);
    this.bytes.set(doc, source.bytesAt(place));
    this.freshness.set(doc, this.#post(doc, terms));
    this.speaker.push(speaker);
    this.at.push(at);
    this.#times.push(clockTime(at, this.utcOffset));
    this.remarkLength.set(remark, this.remarkLength.get(remark) + terms.length);
    this.remarkBytes.set(remark, this.remarkBytes.get(remark) + Math.min(MAX_BYTES, this.bytes.get(doc)));
    this.remarkTraits.set(remark, this.remarkTraits.get(remark) | traits);
    this.#sources.push(source);
    this.#places.set(doc, place);
    this.#lastOfConversation.set(conversationId, doc);

    this.size++;
    this.remarks += Number(!goesOn);
    this.totalLength += terms.length;
    this.languages |= traits >>> LANGUAGE_SHIFT;
    this.newestAt = Math.max(this.newestAt, at);
    if (!this.#speakers.has(speaker)) this.#addSpeaker(speaker);
  }

  /** False if there was no such memory. */
  remove(id: string): boolean {
    const doc = this.docOf(id);
    if (!doc) return false;
    const { conversationId } = this.memoryOf(doc) as Item;
    const previous = this.previous.get(doc);
    this.#link(previous, this.next.get(doc));
    if (this.#lastOfConversation.get(conversationId) === doc)
      this.#lastOfConversation.set(conversationId, previous);
    this.episode.set(doc, 0);
    this.#sources[doc] = undefined;
    this.size--;
    this.version = ++versions;
    return true;
  }

  #link(earlier: Doc, later: Doc): void {
    if (earlier) this.next.set(earlier, later);
    if (later) this.previous.set(later, earlier);
  }

  #leaveRemark(doc: Doc, side: Column): Doc {
    const remark = this.remark.get(doc);
    let other = doc;
    while (other && this.remark.get(other) === remark) other = side.get(other);
    return other;
  }

  /** Gives the percentage of the distinct terms that are new to the episode. */
  #post(doc: Doc, terms: Analysis["terms"]): number {
    const episode = this.episode.get(doc);
    let distinct = 0;
    let fresh = 0;
    for (let i = 0; i < terms.length; i++) {
      const last = this.postings.add(terms[i] as number, doc);
      if (last !== doc) distinct++;
      if (this.episode.get(last) !== episode) fresh++;
    }
    return Math.round((100 * fresh) / (1 + distinct));
  }

  #addSpeaker(speaker: string): void {
    this.#speakers.add(speaker);
    for (const term of ROLES.has(speaker) ? [] : analyzeWords(speaker).terms) {
      this.names.set(term, [...(this.names.get(term) ?? []), speaker]);
    }
  }
}
