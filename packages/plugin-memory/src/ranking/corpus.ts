import { analyzeWords, LANGUAGE_SHIFT } from "../text/analyze.js";
import { clockTime, utcOffset } from "../text/dates.js";
import type { Memory } from "../types.js";

/** Speakers that are parts in a conversation, so a query that uses the word names nobody. */
const ROLES = new Set(["user", "assistant", "note"]);
const EPISODE_GAP_MS = 6 * 3_600_000;
const EPISODE_SIZE = 50;
/** The most messages in a remark, and the most terms in one of several. */
const REMARK_SIZE = 8;
const REMARK_LENGTH = 40;

/** The documents that hold a term, in order. */
export type Postings = readonly number[];
const NONE: Postings = [];

/** A memory, with what ranking knows of it before any query. */
export interface Doc<Item extends Memory = Memory> {
  readonly number: number;
  readonly memory: Item;
  /** One sitting of a conversation, which tends to keep to a few subjects. It has the number of its first memory. */
  readonly episode: number;
  /** A speaker's run of short messages is matched as one remark, which has the number of the first. */
  readonly remark: number;
  /** Its remark's place in the episode, from 0. */
  readonly position: number;
  readonly traits: number;
  readonly length: number;
  /** The share of its terms that are new to the episode. */
  readonly freshness: number;
  previous: Doc<Item> | undefined;
  next: Doc<Item> | undefined;
}

/** An inverted index that only grows: a removed memory leaves a hole, which its postings still point to. */
export class Corpus<Item extends Memory = Memory> {
  readonly docs: (Doc<Item> | undefined)[] = [];
  /** The speakers whose name has a term. */
  readonly names = new Map<number, string[]>();
  // By document number, since the inner loop of a search reads flat arrays quickest.
  /** -1 for a hole. */
  readonly episodeOf: number[] = [];
  readonly remarkOf: number[] = [];
  readonly speakerOf: string[] = [];
  /** By `clockTime`. */
  readonly timeOf: number[] = [];
  // By a remark's number.
  readonly remarkLengths: number[] = [];
  readonly remarkTraits: number[] = [];
  readonly utcOffset: number = utcOffset();
  remarks = 0;
  /** One bit for each language but English that a memory may be in. */
  languages = 0;
  /** Not counting holes. */
  size = 0;
  totalLength = 0;
  newestAt = Number.NEGATIVE_INFINITY;
  readonly #postings = new Map<number, number[]>();
  readonly #byId = new Map<string, Doc<Item>>();
  readonly #speakers = new Set<string>();
  readonly #lastOfConversation = new Map<string | null, Doc<Item> | undefined>();

  get(id: string): Doc<Item> | undefined {
    return this.#byId.get(id);
  }

  postingsOf(term: number): Postings {
    return this.#postings.get(term) ?? NONE;
  }

  /** Its id must be new. Its terms are those from `from` up to `to`. */
  add(memory: Item, traits: number, terms: ArrayLike<number>, from = 0, to: number = terms.length): void {
    const { conversationId, speaker, at } = memory;
    const [number, length] = [this.docs.length, to - from];
    const last = conversationId === null ? undefined : this.#lastOfConversation.get(conversationId);
    const previous = last && Math.abs(at - last.memory.at) < EPISODE_GAP_MS ? last : undefined;
    const goesOn =
      previous?.memory.speaker === speaker &&
      number - previous.remark < REMARK_SIZE &&
      (this.remarkLengths[previous.remark] as number) + length <= REMARK_LENGTH;
    const remark = goesOn ? previous.remark : number;
    const position = previous ? (previous.position + Number(!goesOn)) % EPISODE_SIZE : 0;
    const episode = previous && (goesOn || position > 0) ? previous.episode : number;
    this.episodeOf.push(episode);
    this.remarkOf.push(remark);
    this.speakerOf.push(speaker);
    this.timeOf.push(clockTime(at, this.utcOffset));
    this.remarkLengths.push(0);
    this.remarkTraits.push(0);
    (this.remarkLengths[remark] as number) += length;
    (this.remarkTraits[remark] as number) |= traits;

    const freshness = this.#post(number, terms, from, to);
    const doc = {
      number,
      memory,
      episode,
      remark,
      length,
      position,
      traits,
      freshness,
      previous,
      next: undefined,
    };
    if (previous) previous.next = doc;
    this.docs.push(doc);
    this.totalLength += length;
    this.newestAt = Math.max(this.newestAt, at);
    this.remarks += Number(!goesOn);
    this.languages |= traits >>> LANGUAGE_SHIFT;
    this.size++;
    this.#byId.set(memory.id, doc);
    this.#lastOfConversation.set(conversationId, doc);
    if (!this.#speakers.has(speaker)) this.#addSpeaker(speaker);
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
    this.episodeOf[doc.number] = -1;
    this.#byId.delete(memory.id);
    this.size--;
    return true;
  }

  /** Gives the share of the distinct terms that are new to the episode. */
  #post(number: number, terms: ArrayLike<number>, from: number, to: number): number {
    const { episodeOf } = this;
    let [distinct, fresh] = [0, 0];
    for (let i = from; i < to; i++) {
      const postings = this.#postings.get(terms[i] as number);
      const last = postings?.[postings.length - 1];
      if (last === number) continue;
      distinct++;
      if (last === undefined || episodeOf[last] !== episodeOf[number]) fresh++;
      if (postings) postings.push(number);
      else this.#postings.set(terms[i] as number, [number]);
    }
    return fresh / (1 + distinct);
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
