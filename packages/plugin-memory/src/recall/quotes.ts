import type { JsonObject } from "@vellumai/plugin-api";
import type { Corpus } from "../ranking/corpus.js";
import type { Memory } from "../types.js";
import { lineFor, wrap } from "./block.js";
import type { Stretch } from "./excerpt.js";

/** What a conversation's log keeps in place of a block of memories: enough to write the same block again. */
export type Quote = {
  readonly memories: readonly (readonly [id: string, ...Stretch])[];
  readonly newest: string | null;
  readonly withIds: boolean;
  /** Of its dates from UTC, in minutes. */
  readonly offset?: number;
};

export function isQuote(source: JsonObject): source is Quote {
  return Array.isArray(source.memories) && source.memories.every(Array.isArray);
}

/** A block that a model was given. */
export interface Recalled {
  readonly quote: Quote;
  readonly block: string;
}

/** `memories` are the quote's, in its order. */
export function recalledFrom(quote: Quote, memories: readonly Memory[]): Recalled {
  const { withIds: withId, newest, offset } = quote;
  const lines = quote.memories.map(([id, ...stretch], i) =>
    lineFor(memories[i] as Memory, stretch, { withId, isNewest: id === newest, offset }),
  );
  return { quote, block: wrap(lines, offset) };
}

/** Every run asks for every block of its conversation, so each is written once. */
const written = new WeakMap<Quote, Recalled>();

/** The block as it was; null if any of its memories is gone. */
export function restore(corpus: Corpus, quote: Quote): Recalled | null {
  if (!quote.memories.every((place) => corpus.get(place[0]))) return null;
  const recalled =
    written.get(quote) ??
    recalledFrom(
      quote,
      quote.memories.map(([id]) => corpus.get(id)?.memory as Memory),
    );
  written.set(quote, recalled);
  return recalled;
}
