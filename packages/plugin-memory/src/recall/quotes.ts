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

/** `memories` are the quote's, in its order. */
export function blockFor(quote: Quote, memories: readonly Memory[]): string {
  const { withIds: withId, newest, offset } = quote;
  return wrap(
    quote.memories.map(([id, ...stretch], i) =>
      lineFor(memories[i] as Memory, stretch, { withId, isNewest: id === newest, offset }),
    ),
    offset,
  );
}

/** Every run asks for every block of its conversation, so each is written once. */
const written = new WeakMap<Quote, string>();

/** The block as it was; null if any of its memories is gone. */
export function restore(corpus: Corpus, quote: Quote): string | null {
  const memories = quote.memories.flatMap(([id]) => corpus.get(id)?.memory ?? []);
  if (memories.length < quote.memories.length) return null;
  const block = written.get(quote) ?? blockFor(quote, memories);
  written.set(quote, block);
  return block;
}
