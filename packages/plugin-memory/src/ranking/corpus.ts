import { analyzeWords, LANGUAGE_SHIFT } from "../text/analyze.js";
import type { Memory } from "../types.js";
import { Postings } from "./postings.js";

/** Speakers that are parts in a conversation, so a query that uses the word names nobody. */
const ROLES = new Set(["user", "assistant", "note"]);
const EPISODE_GAP_MS = 6 * 3_600_000;
const EPISODE_SIZE = 50;
/** The most messages in a remark, and the most terms in one of several. */
const REMARK_SIZE = 8;
const REMARK_LENGTH = 40;

/** Places in a document's row. An episode of -1 marks a hole. A remark's length and traits are in its first row. */
export const Fact = { episode: 0, remark: 1, length: 2, traits: 3 } as const;
export const ROW = 4;

/** One sitting of a conversation, which tends to keep to a few subjects. */
export interface Episode {
  readonly number: number;
  size: number;
  length: number;
}

/** A memory, with what ranking knows of it before any query. */
export interface Doc<Item extends Memory = Memory> {
  readonly number: number;
  readonly memory: Item;
  readonly episode: Episode;
  /** A speaker's run of short messages is matched as one remark, which has the number of the first. */
  readonly remark: number;
  /** Its remark's place in the episode, from 0. */
  readonly position: number;
  readonly traits: number;
  readonly length: number;
  /** How many of its terms no earlier memory had. */
  readonly novelTerms: number;
  /** The share of its terms that are new to the episode. */
  readonly freshness: number;
  previous: Doc<Item> | undefined;
  next: Doc<Item> | undefined;
}

/** An inverted index that only grows: a removed memory leaves a hole, which its postings still point to. */
export class Corpus<Item extends Memory = Memory> {
  readonly docs: (Doc<Item> | undefined)[] = [];
  readonly postings = new Postings();
  /** The speakers whose name has a term. */
  readonly names = new Map<number, string[]>();
  /** A row of `Fact`s for each document, side by side because the inner loop of a search reads them all. */
  facts: Int32Array = new Int32Array(ROW * 16);
  readonly timeOf: number[] = [];
  readonly speakerOf: string[] = [];
  readonly episodes: Episode[] = [];
  remarks = 0;
  /** One bit for each language but English that a memory may be in. */
  languages = 0;
  /** Not counting holes. */
  size = 0;
  totalLength = 0;
  newestAt = Number.NEGATIVE_INFINITY;
  readonly #speakers = new Set<string>();
  readonly #lastOfConversation = new Map<string | null, Doc<Item> | undefined>();

  #byId: Map<string, Doc<Item>> | undefined;

  /** The map is made on first use, which spares the first recall after a restart. */
  get(id: string): Doc<Item> | undefined {
    this.#byId ??= new Map(this.docs.flatMap((doc) => (doc ? [[doc.memory.id, doc]] : [])));
    return this.#byId.get(id);
  }

  /** Its id must be new. Its terms are those from `from` up to `to`. */
  add(memory: Item, traits: number, terms: ArrayLike<number>, from = 0, to: number = terms.length): void {
    const length = to - from;
    const number = this.docs.length;
    const last =
      memory.conversationId === null ? undefined : this.#lastOfConversation.get(memory.conversationId);
    const previous = last && Math.abs(memory.at - last.memory.at) < EPISODE_GAP_MS ? last : undefined;
    const goesOn =
      previous?.memory.speaker === memory.speaker &&
      number - previous.remark < REMARK_SIZE &&
      (this.facts[ROW * previous.remark + Fact.length] as number) + length <= REMARK_LENGTH;
    const remark = goesOn ? previous.remark : number;
    const episode =
      previous && (goesOn || previous.episode.size < EPISODE_SIZE) ? previous.episode : this.#newEpisode();
    const { distinct, novel, fresh } = this.postings.add(number, episode.number, terms, from, to);
    const doc: Doc<Item> = {
      number,
      memory,
      episode,
      remark,
      length,
      position: goesOn ? previous.position : episode.size++,
      traits,
      novelTerms: novel,
      freshness: fresh / (1 + distinct),
      previous,
      next: undefined,
    };
    if (previous) previous.next = doc;
    episode.length += length;
    this.totalLength += length;
    this.newestAt = Math.max(this.newestAt, memory.at);
    this.docs.push(doc);
    if (ROW * number === this.facts.length) {
      const larger = new Int32Array(2 * this.facts.length);
      larger.set(this.facts);
      this.facts = larger;
    }
    const { facts } = this;
    facts[ROW * number + Fact.episode] = episode.number;
    facts[ROW * number + Fact.remark] = remark;
    (facts[ROW * remark + Fact.length] as number) += length;
    (facts[ROW * remark + Fact.traits] as number) |= traits;
    this.remarks += Number(!goesOn);
    this.languages |= traits >>> LANGUAGE_SHIFT;
    this.timeOf.push(memory.at);
    this.speakerOf.push(memory.speaker);
    this.size++;
    this.#byId?.set(memory.id, doc);
    this.#lastOfConversation.set(memory.conversationId, doc);
    if (!this.#speakers.has(memory.speaker)) this.#addSpeaker(memory.speaker);
  }

  remove(doc: Doc<Item> | undefined): boolean {
    if (!doc) return false;
    const { previous, next, memory } = doc;
    if (previous) previous.next = next;
    if (next) next.previous = previous;
    if (this.#lastOfConversation.get(memory.conversationId) === doc) {
      this.#lastOfConversation.set(memory.conversationId, previous);
    }
    this.docs[doc.number] = undefined;
    this.facts[ROW * doc.number + Fact.episode] = -1;
    this.#byId?.delete(memory.id);
    this.size--;
    return true;
  }

  #newEpisode(): Episode {
    const episode = { number: this.episodes.length, size: 0, length: 0 };
    this.episodes.push(episode);
    return episode;
  }

  #addSpeaker(speaker: string): void {
    this.#speakers.add(speaker);
    for (const term of ROLES.has(speaker) ? [] : analyzeWords(speaker).terms) {
      this.names.set(term, [...(this.names.get(term) ?? []), speaker]);
    }
  }
}

/** The last message of the remark before this one's. */
export function remarkBefore(doc: Doc | undefined): Doc | undefined {
  let other = doc;
  while (other && other.remark === doc?.remark) other = other.previous;
  return other;
}

/** The first message of the remark after this one's. */
export function remarkAfter(doc: Doc | undefined): Doc | undefined {
  let other = doc;
  while (other && other.remark === doc?.remark) other = other.next;
  return other;
}

/** The messages of its remark, and of the two on each side. */
export function passageAround(doc: Doc): Doc[] {
  const start = remarkBefore(remarkBefore(remarkBefore(doc)));
  const end = remarkAfter(remarkAfter(remarkAfter(doc)));
  const docs = [doc];
  for (let other = doc.previous; other && other !== start; other = other.previous) docs.push(other);
  for (let other = doc.next; other && other !== end; other = other.next) docs.push(other);
  return docs;
}
