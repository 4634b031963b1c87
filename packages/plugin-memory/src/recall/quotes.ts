import type { JsonObject } from "@vellumai/plugin-api";
import type { Corpus } from "../ranking/corpus.js";
import type { Memory } from "../types.js";
import { labelFor, lineFor, wrap } from "./block.js";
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
  const lines = quote.memories.map(([id, ...stretch], i) => {
    const memory = memories[i] as Memory;
    return lineFor(labelFor(memory, { withId, isNewest: id === newest, offset }), memory.text, stretch);
  });
  return { quote, block: wrap(lines, offset) };
}

/** Every run asks for every block of its conversation, so each is written once, and checked once after a removal. */
const written = new WeakMap<Quote, { readonly recalled: Recalled; readonly version: number }>();

/** The block as it was; null if any of its memories is gone. */
export function restore(corpus: Corpus, quote: Quote): Recalled | null {
  const known = written.get(quote);
  if (known?.version === corpus.version) return known.recalled;
  if (!quote.memories.every(([id]) => corpus.docOf(id))) return null;
  const recalled =
    known?.recalled ??
    recalledFrom(
      quote,
      quote.memories.map(([id]) => corpus.get(id) as Memory),
    );
  written.set(quote, { recalled, version: corpus.version });
  return recalled;
}
